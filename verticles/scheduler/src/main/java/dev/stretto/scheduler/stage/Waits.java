package dev.stretto.scheduler.stage;

import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a stage is waiting for, and how long it has waited for each thing. */
public final class Waits {
  private final Turns turns;
  private final Runnable onChange;
  private final Map<WaitReason, Integer> waiters = new EnumMap<>(WaitReason.class);
  private final Map<WaitReason, Long> millis = new EnumMap<>(WaitReason.class);
  private @Nullable WaitReason current;
  private long since;
  private int generation;

  Waits(Turns turns, Runnable onChange) {
    this.turns = turns;
    this.onChange = onChange;
  }

  /** Shows the reason until the future completes. */
  public <T> Future<T> during(WaitReason reason, Future<T> wait) {
    if (!wait.isComplete()) {
      Runnable end = begin(reason);
      wait.onComplete(unused -> end.run());
    }
    return wait;
  }

  /** Shows this reason alone: for a stage that has not begun. */
  public void only(WaitReason reason) {
    if (current != reason) {
      clear();
      begin(reason);
    }
  }

  /** Shows the reason until the action that is returned has been run, once. */
  Runnable begin(WaitReason reason) {
    int begunIn = generation;
    count(reason, 1);
    return () -> {
      if (begunIn == generation) {
        count(reason, -1);
      }
    };
  }

  void clear() {
    generation++;
    waiters.clear();
    show(null);
  }

  @Nullable WaitReason current() {
    return current;
  }

  Map<WaitReason, Long> millis() {
    settle();
    return millis.isEmpty() ? Map.of() : Collections.unmodifiableMap(new EnumMap<>(millis));
  }

  private void count(WaitReason reason, int change) {
    waiters.merge(reason, change, (before, by) -> before + by == 0 ? null : before + by);
    show(waiters.isEmpty() ? null : waiters.keySet().iterator().next());
  }

  private void show(@Nullable WaitReason reason) {
    if (reason != current) {
      settle();
      current = reason;
      onChange.run();
    }
  }

  private void settle() {
    long now = turns.now();
    if (current != null && now > since) {
      millis.merge(current, now - since, Long::sum);
    }
    since = now;
  }
}
