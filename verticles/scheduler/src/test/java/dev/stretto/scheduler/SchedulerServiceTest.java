package dev.stretto.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.catalog.Catalogs;
import dev.stretto.exchange.Exchange;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.ClusterEvent.CoordinatorAlive;
import dev.stretto.model.message.ClusterEvent.NodeLeft;
import dev.stretto.model.message.Dispatching.NodeChanged;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Message;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerCommand.StartTask;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Session;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The service on a real event bus, with the test playing dispatch and a worker. */
class SchedulerServiceTest {
  private static final NodeId COORDINATOR = new NodeId("coord");
  private static final NodeId WORKER = new NodeId("work1");
  private static final QueryId QUERY = new QueryId("q_coord");

  private final Vertx vertx = Vertx.vertx();
  private final BlockingQueue<Message> toDispatch = new LinkedBlockingQueue<>();
  private final BlockingQueue<Message> toWorker = new LinkedBlockingQueue<>();
  private String service;

  @BeforeEach
  void startWithOneWorker() throws InterruptedException {
    Bus.install(vertx.eventBus());
    listen(Addresses.DISPATCH, toDispatch);
    listen(Addresses.COORDINATORS, toWorker);
    listen(Addresses.worker(WORKER), toWorker);
    Exchange exchange =
        new Exchange(vertx, COORDINATOR, new Exchange.Limits(1 << 20, 1 << 20), null);
    Catalogs catalogs = new Catalogs(Catalogs.builtIn());
    service =
        vertx
            .deployVerticle(
                new SchedulerService(COORDINATOR, SchedulerSettings.defaults(), catalogs, exchange))
            .await();
    assertThat(next(toWorker, CoordinatorAlive.class).catalogs()).isEqualTo(catalogs.configs());
    report(1, List.of());
    assertThat(next(toDispatch, NodeChanged.class).node().id()).isEqualTo(WORKER);
  }

  @AfterEach
  void stop() {
    vertx.close().await();
  }

  @Test
  void aQueryHasItsOwnVerticleAndItsRowsRideOnTheLastUpdate() throws InterruptedException {
    TaskSpec task = startQuery();
    assertThat(vertx.deploymentIDs()).hasSize(2);

    byte[] page = {1, 2, 3};
    TaskOutput output = new TaskOutput(List.of(1L), List.of(3L), List.of(), List.of(page), null);
    TaskUpdate finished =
        new TaskUpdate(
            task.attempt(), 1, TaskState.FINISHED, null, true, TaskStats.NONE, output, null, null);
    Object reply =
        vertx.eventBus().request(Addresses.coordinator(COORDINATOR), finished).await().body();

    assertThat(reply).isInstanceOf(Message.Ack.class);
    Results results = next(toDispatch, Results.class);
    assertThat(results.pages()).containsExactly(page);
    assertThat(results.last()).isTrue();
    assertThat(next(toWorker, ReleaseQuery.class).query()).isEqualTo(QUERY);
    // Nothing announces that the verticle has stopped, so look again at each heartbeat.
    while (vertx.deploymentIDs().size() > 1) {
      next(toWorker, CoordinatorAlive.class);
    }
    assertThat(vertx.deploymentIDs()).containsExactly(service);
  }

  @Test
  void stoppingTheServiceFailsItsQueries() throws InterruptedException {
    startQuery();
    vertx.undeploy(service).await();
    assertThat(next(toDispatch, QueryFailed.class).failure().code())
        .isEqualTo(ErrorCode.SERVER_SHUTTING_DOWN);
    assertThat(vertx.deploymentIDs()).isEmpty();
  }

  @Test
  void aQueryThatTheCoordinatorDoesNotKnowIsReleased() throws InterruptedException {
    report(2, List.of(QUERY));
    assertThat(next(toWorker, ReleaseQuery.class).query()).isEqualTo(QUERY);
  }

  @Test
  void dispatchHearsOfAWorkerThatLeft() throws InterruptedException {
    vertx.eventBus().publish(Addresses.MEMBERSHIP, new NodeLeft(WORKER), Bus.LOCAL);
    assertThat(next(toDispatch, NodeChanged.class).node().state()).isEqualTo(NodeStatus.State.GONE);
  }

  private TaskSpec startQuery() throws InterruptedException {
    PlanNode values = new PlanNode.Values(List.of(), List.of(List.of()));
    Stage only =
        new Stage(
            new StageId(0),
            values,
            Distribution.SINGLE,
            OutputLayout.UNDIVIDED,
            false,
            true,
            Estimate.UNKNOWN);
    Session session = new Session("user", null, null, "UTC", Map.of(), Map.of(), 0);
    vertx
        .eventBus()
        .send(
            Addresses.SCHEDULER,
            new StartQuery(QUERY, new QueryPlan(List.of(only)), session),
            Bus.LOCAL);
    vertx.eventBus().send(Addresses.SCHEDULER, new FetchResults(QUERY, 1 << 20), Bus.LOCAL);
    return next(toWorker, StartTask.class).task();
  }

  private void report(long version, List<QueryId> kept) {
    NodeStatus status =
        new NodeStatus(
            WORKER,
            "local://" + WORKER,
            null,
            NodeStatus.State.ACTIVE,
            2,
            0,
            0,
            0,
            0,
            0,
            new NodeStatus.Cores("own", 2));
    vertx
        .eventBus()
        .send(
            Addresses.coordinator(COORDINATOR),
            new WorkerReport(status, version, 0, 8, List.of(), kept));
  }

  private void listen(String address, BlockingQueue<Message> inbox) {
    vertx
        .eventBus()
        .<Message>consumer(
            address,
            message -> {
              inbox.add(message.body());
              message.reply(new Message.Ack());
            });
  }

  /** Skips messages of other kinds. */
  private static <T> T next(BlockingQueue<Message> inbox, Class<T> kind)
      throws InterruptedException {
    Message message = inbox.take();
    return kind.isInstance(message) ? kind.cast(message) : next(inbox, kind);
  }
}
