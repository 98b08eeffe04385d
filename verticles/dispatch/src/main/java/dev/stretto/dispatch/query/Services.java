package dev.stretto.dispatch.query;

import dev.stretto.dispatch.admission.ResourceGroups;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Refused;
import dev.stretto.model.message.Scheduling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import java.time.Duration;

/** What the queries of one coordinator share. */
public record Services(
    Vertx vertx,
    ResourceGroups groups,
    Workers workers,
    Encoders encoders,
    Duration clientTimeout) {
  /** The planner keeps its own deadline, and a commit must not be given up on while it goes on. */
  private static final DeliveryOptions PATIENT =
      new DeliveryOptions(Bus.LOCAL).setSendTimeout(Duration.ofDays(1).toMillis());

  /** The planner's answer. A refusal fails the future. */
  Future<Planning> askPlanner(Planning question) {
    return vertx
        .eventBus()
        .<Planning>request(Addresses.PLANNER, question, PATIENT)
        .compose(
            reply ->
                reply.body() instanceof Refused refused
                    ? Future.failedFuture(new StrettoException(refused.failure()))
                    : Future.succeededFuture(reply.body()));
  }

  void tellPlanner(Planning message) {
    vertx.eventBus().send(Addresses.PLANNER, message, Bus.LOCAL);
  }

  /** Fails if the scheduler is not listening yet. */
  Future<Void> tellScheduler(Scheduling message) {
    return vertx.eventBus().sender(Addresses.SCHEDULER, Bus.LOCAL).write(message);
  }
}
