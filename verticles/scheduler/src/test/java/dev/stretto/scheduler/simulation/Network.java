package dev.stretto.scheduler.simulation;

import dev.stretto.scheduler.event.EventLoop.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Random;

/** An event bus that loses, repeats and delays messages. */
final class Network {
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(2);
  private static final int LONGEST_DELAY_MILLIS = 2_500;

  private final Random random;
  private double faultRate;

  Network(Random random) {
    this.random = random;
  }

  /** The chance, for each message and each of the three faults, that it happens. */
  void setFaultRate(double rate) {
    faultRate = rate;
  }

  void send(SimWorker link, SimProcess to, Runnable arrival) {
    if (link.isCutOff() || happens()) {
      return;
    }
    for (int copies = happens() ? 2 : 1; copies > 0; copies--) {
      to.after(happens() ? random.nextInt(LONGEST_DELAY_MILLIS) : 1, arrival);
    }
  }

  /** Succeeds if the message gets there and its acknowledgement gets back in time. */
  Future<Void> request(SimWorker link, SimProcess from, SimProcess to, Runnable arrival) {
    Promise<Void> reply = Promise.promise();
    Deadline timeout = from.after(REPLY_TIMEOUT, () -> reply.tryFail("No reply"));
    send(
        link,
        to,
        () -> {
          arrival.run();
          send(link, from, reply::tryComplete);
        });
    return reply.future().onSuccess(unused -> timeout.cancel());
  }

  private boolean happens() {
    return faultRate > 0 && random.nextDouble() < faultRate;
  }
}
