package dev.stretto.scheduler;

import dev.stretto.catalog.Catalogs;
import dev.stretto.exchange.Exchange;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.ClusterEvent.CoordinatorAlive;
import dev.stretto.model.message.ClusterEvent.WorkerJoined;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Message;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.scheduler.query.QueryScheduler;
import dev.stretto.scheduler.query.Surroundings;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.List;

/**
 * Puts a {@link Coordinator} on the event bus, and deploys a verticle for each query. It only
 * translates messages, timers and effects.
 */
public final class SchedulerService extends VerticleBase {
  private static final long RESEND_AFTER_MILLIS = 2_000;
  private static final DeliveryOptions COMMAND =
      new DeliveryOptions().setSendTimeout(RESEND_AFTER_MILLIS);
  private static final DeliveryOptions LOCAL_COMMAND =
      new DeliveryOptions(Bus.LOCAL).setSendTimeout(RESEND_AFTER_MILLIS);
  private static final List<Integer> ONLY_BUCKET = List.of(0);

  private final NodeId node;
  private final SchedulerSettings settings;
  private final Catalogs catalogs;
  private final Exchange exchange;

  public SchedulerService(
      NodeId node, SchedulerSettings settings, Catalogs catalogs, Exchange exchange) {
    this.node = node;
    this.settings = settings;
    this.catalogs = catalogs;
    this.exchange = exchange;
  }

  @Override
  public Future<?> start() {
    EventBus bus = vertx.eventBus();
    Surroundings surroundings =
        new Surroundings(
            this::command,
            output -> exchange.read(output, ONLY_BUCKET),
            new CatalogSplits(catalogs),
            news -> bus.send(Addresses.DISPATCH, news, Bus.LOCAL));
    Coordinator coordinator =
        new Coordinator(node, settings, new ContextLoop(context), surroundings);

    List<MessageConsumer<Message>> consumers =
        List.of(
            bus.localConsumer(Addresses.SCHEDULER),
            bus.localConsumer(Addresses.MEMBERSHIP),
            bus.consumer(Addresses.WORKERS),
            bus.consumer(Addresses.coordinator(node)));
    consumers.forEach(consumer -> consumer.handler(message -> receive(coordinator, message)));
    return Future.all(consumers.stream().map(MessageConsumer::completion).toList())
        .onSuccess(registered -> coordinator.keepBeating(this::announce));
  }

  private void receive(Coordinator coordinator, io.vertx.core.eventbus.Message<Message> message) {
    if (message.body() instanceof StartQuery start) {
      deploy(coordinator, start);
    } else if (message.body() instanceof WorkerJoined) {
      announce();
    } else {
      coordinator.receive(message.body());
    }
    if (message.replyAddress() != null) {
      // After the turn that the message has queued, whose commands and rows are more urgent.
      context.runOnContext(later -> message.reply(new Message.Ack()));
    }
  }

  private void deploy(Coordinator coordinator, StartQuery start) {
    Context own = SameLoopDeployment.newContextBeside(context);
    QueryScheduler query;
    try {
      query = coordinator.admit(start, new ContextLoop(own));
    } catch (RuntimeException badPlan) {
      QueryFailed failed = new QueryFailed(start.query(), Failure.from(badPlan));
      vertx.eventBus().send(Addresses.DISPATCH, failed, Bus.LOCAL);
      return;
    }
    SameLoopDeployment.deploy(new QueryVerticle(query), own, context)
        .onFailure(cause -> query.abort(Failure.from(cause)))
        .compose(id -> query.ended().compose(ended -> vertx.undeploy(id)));
  }

  private Future<Void> command(NodeId worker, WorkerCommand command) {
    DeliveryOptions options = worker.equals(node) ? LOCAL_COMMAND : COMMAND;
    return vertx.eventBus().request(Addresses.worker(worker), command, options).mapEmpty();
  }

  private void announce() {
    vertx
        .eventBus()
        .publish(Addresses.COORDINATORS, new CoordinatorAlive(node, catalogs.configs()));
  }
}
