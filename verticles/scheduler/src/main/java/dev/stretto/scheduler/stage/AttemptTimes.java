package dev.stretto.scheduler.stage;

import dev.stretto.scheduler.event.EventLoop;

/**
 * When an attempt was made, started and ended, each 0 until reached, and how long it has worked.
 */
final class AttemptTimes {
  private final EventLoop clock;
  private final long createdAt;
  private long startedAt;
  private long endedAt;
  private long workingSince;
  private long workedMillis;
  private boolean working;

  AttemptTimes(EventLoop clock) {
    this.clock = clock;
    this.createdAt = clock.now();
  }

  void started() {
    startedAt = clock.now();
  }

  void setWorking(boolean nowWorking) {
    workedMillis = workingMillis();
    workingSince = clock.now();
    working = nowWorking;
  }

  /** A short attempt may finish with no word that it started. */
  void ended(boolean finished) {
    endedAt = clock.now();
    if (startedAt == 0 && finished) {
      startedAt = createdAt;
    }
    setWorking(false);
  }

  long createdAt() {
    return createdAt;
  }

  long startedAt() {
    return startedAt;
  }

  long endedAt() {
    return endedAt;
  }

  /** For how long it has had, or did have, all its input and nobody to wait for. */
  long workingMillis() {
    return workedMillis + (working ? clock.now() - workingSince : 0);
  }
}
