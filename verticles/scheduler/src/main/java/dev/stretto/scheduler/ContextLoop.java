package dev.stretto.scheduler;

import dev.stretto.scheduler.event.EventLoop;
import dev.stretto.scheduler.event.EventLoop.Deadline;
import io.vertx.core.Context;
import io.vertx.core.internal.ContextInternal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A Vert.x context as the scheduling logic sees it. */
record ContextLoop(Context context) implements EventLoop {
  private static final long EPOCH_AT_NANO_ZERO =
      System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime());

  @Override
  public long now() {
    return EPOCH_AT_NANO_ZERO + TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  @Override
  public void execute(Runnable action) {
    context.runOnContext(turn -> action.run());
  }

  @Override
  public Deadline after(Duration delay, Runnable action) {
    long timer =
        ((ContextInternal) context).setTimer(Math.max(1, delay.toMillis()), id -> action.run());
    return () -> context.owner().cancelTimer(timer);
  }
}
