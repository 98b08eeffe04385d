package dev.stretto.scheduler.event;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A future for a fact that can come and go, as "this stage's output is complete" does when a worker
 * is lost. Whoever changes the state behind it calls {@link #recheck}. Waiters wake in a turn of
 * their own, so they never see a change half made.
 */
public final class Condition {
  private final EventLoop loop;
  private final BooleanSupplier test;
  private @Nullable Promise<Void> waiters;
  private boolean waking;

  public Condition(EventLoop loop, BooleanSupplier test) {
    this.loop = loop;
    this.test = test;
  }

  public boolean holds() {
    return test.getAsBoolean();
  }

  /** Completes once the condition holds, which may be now. */
  public Future<Void> reached() {
    if (holds()) {
      return Future.succeededFuture();
    }
    if (waiters == null) {
      waiters = Promise.promise();
    }
    return waiters.future();
  }

  public void recheck() {
    if (waiters != null && !waking && holds()) {
      waking = true;
      loop.execute(this::wake);
    }
  }

  private void wake() {
    waking = false;
    Promise<Void> woken = waiters;
    if (woken != null && holds()) {
      waiters = null;
      woken.complete();
    }
  }
}
