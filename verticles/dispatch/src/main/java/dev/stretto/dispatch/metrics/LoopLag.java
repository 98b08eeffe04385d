package dev.stretto.dispatch.metrics;

import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.Vertx;
import io.vertx.core.internal.VertxInternal;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * How long a task waits for its turn on this process's event loops. Probes once it is first read.
 */
final class LoopLag {
  private static final long PERIOD_MILLIS = 250;
  private static final int KEPT_PROBES = 60;

  private final Vertx vertx;
  private final AtomicLongArray worstNanos = new AtomicLongArray(KEPT_PROBES);
  private int round;
  private boolean probing;

  LoopLag(Vertx vertx) {
    this.vertx = vertx;
  }

  /** The worst of the last 15 seconds. */
  double seconds() {
    if (!probing) {
      probing = true;
      probeLater();
    }
    return IntStream.range(0, KEPT_PROBES).mapToLong(worstNanos::get).max().orElse(0) / 1e9;
  }

  private void probeLater() {
    long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS);
    vertx.setTimer(
        PERIOD_MILLIS,
        fired -> {
          int slot = round = (round + 1) % KEPT_PROBES;
          long sent = System.nanoTime();
          worstNanos.set(slot, Math.max(0, sent - due));
          for (EventExecutor loop : ((VertxInternal) vertx).nettyEventLoopGroup()) {
            loop.execute(
                () -> worstNanos.accumulateAndGet(slot, System.nanoTime() - sent, Math::max));
          }
          probeLater();
        });
  }
}
