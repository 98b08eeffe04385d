package dev.stretto.scheduler.event;

import java.time.Duration;

/** Time and turn-taking: a Vert.x context in a server, a queue of events in a simulation. */
public interface EventLoop {
  /** A timer that has been set. */
  interface Deadline {
    Deadline NONE = () -> {};

    void cancel();
  }

  /** Epoch milliseconds that never go back. */
  long now();

  /** Runs the action in a later turn, after those submitted before it. Any thread may call this. */
  void execute(Runnable action);

  Deadline after(Duration delay, Runnable action);
}
