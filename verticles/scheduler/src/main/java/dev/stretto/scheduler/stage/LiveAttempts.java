package dev.stretto.scheduler.stage;

import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.WaitReason;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stage's attempts that have not ended, oldest first, and what all of its attempts have cost. */
final class LiveAttempts {
  private final Set<Attempt> live = new LinkedHashSet<>();
  private final Set<Attempt> parked = new LinkedHashSet<>();
  private TaskStats endedStats = TaskStats.NONE;

  void started(Attempt attempt) {
    live.add(attempt);
  }

  void progressed(Attempt attempt) {
    if (attempt.isParked()) {
      parked.add(attempt);
    } else {
      parked.remove(attempt);
    }
  }

  void ended(Attempt attempt) {
    live.remove(attempt);
    parked.remove(attempt);
    endedStats = endedStats.plus(attempt.stats());
  }

  /** A copy, so that the caller may end them. */
  List<Attempt> all() {
    return List.copyOf(live);
  }

  boolean isEmpty() {
    return live.isEmpty();
  }

  Attempt oldest() {
    return live.iterator().next();
  }

  /** Whether one of them is using a slot. */
  boolean anyWorking() {
    return live.stream().anyMatch(attempt -> attempt.waitingFor() == null);
  }

  /** Whether one whose rows are on offer waits for the client to read them. */
  boolean anyParked() {
    return !parked.isEmpty()
        && parked.stream().anyMatch(attempt -> attempt.task().publishes(attempt));
  }

  /** Null unless all of them wait. */
  @Nullable WaitReason waitingFor() {
    return isEmpty() || anyWorking() ? null : oldest().waitingFor();
  }

  TaskStats totalStats() {
    return live.stream().map(Attempt::stats).reduce(endedStats, TaskStats::plus);
  }
}
