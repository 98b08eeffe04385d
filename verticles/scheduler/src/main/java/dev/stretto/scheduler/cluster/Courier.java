package dev.stretto.scheduler.cluster;

import dev.stretto.model.message.WorkerCommand;
import dev.stretto.scheduler.event.EventLoop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Sends a command again and again until it is acknowledged, pointless, or its worker is lost. */
public final class Courier {
  private static final long FIRST_PAUSE_MILLIS = 25;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final WorkerLink link;
  private final EventLoop loop;

  public Courier(WorkerLink link, EventLoop loop) {
    this.link = link;
    this.loop = loop;
  }

  /** The future completes on the acknowledgement, and otherwise never. */
  public Future<Void> deliver(Worker worker, WorkerCommand command, BooleanSupplier stillWanted) {
    Delivery delivery = new Delivery(worker, command, stillWanted, Promise.promise());
    send(delivery, FIRST_PAUSE_MILLIS);
    return delivery.acknowledged().future();
  }

  private void send(Delivery delivery, long pauseMillis) {
    if (delivery.worker().isLost() || !delivery.stillWanted().getAsBoolean()) {
      return;
    }
    Runnable again = () -> send(delivery, Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS));
    link.send(delivery.worker().id(), delivery.command())
        .onComplete(
            delivery.acknowledged()::complete,
            unanswered -> loop.after(Duration.ofMillis(pauseMillis), again));
  }

  private record Delivery(
      Worker worker,
      WorkerCommand command,
      BooleanSupplier stillWanted,
      Promise<Void> acknowledged) {}
}
