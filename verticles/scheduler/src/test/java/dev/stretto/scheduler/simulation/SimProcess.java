package dev.stretto.scheduler.simulation;

import dev.stretto.scheduler.event.EventLoop;
import dev.stretto.scheduler.event.EventLoop.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A process's event loop, which can be frozen, thawed and killed. */
final class SimProcess implements EventLoop {
  private final SimClock clock;
  private final List<Runnable> deferred = new ArrayList<>();
  private int freezes;
  private boolean dead;

  SimProcess(SimClock clock) {
    this.clock = clock;
  }

  @Override
  public long now() {
    return clock.now();
  }

  @Override
  public void execute(Runnable action) {
    clock.execute(() -> run(action));
  }

  @Override
  public Deadline after(Duration delay, Runnable action) {
    boolean[] cancelled = {false};
    Runnable unlessCancelled =
        () -> {
          if (!cancelled[0]) {
            action.run();
          }
        };
    Deadline timer = clock.after(delay, () -> run(unlessCancelled));
    return () -> {
      cancelled[0] = true;
      timer.cancel();
    };
  }

  void after(long millis, Runnable action) {
    after(Duration.ofMillis(millis), action);
  }

  void freeze(long millis) {
    freezes++;
    clock.after(
        Duration.ofMillis(millis),
        () -> {
          freezes--;
          deferred.forEach(this::execute);
          deferred.clear();
        });
  }

  void kill() {
    dead = true;
  }

  boolean isFrozen() {
    return freezes > 0;
  }

  boolean isDead() {
    return dead;
  }

  private void run(Runnable action) {
    if (freezes > 0) {
      deferred.add(action);
    } else if (!dead) {
      action.run();
    }
  }
}
