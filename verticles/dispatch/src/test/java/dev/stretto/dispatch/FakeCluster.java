package dev.stretto.dispatch;

import dev.stretto.engine.type.ArrowFields;
import dev.stretto.exchange.Pages;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.Dispatching;
import dev.stretto.model.message.Dispatching.DescribeRuntime;
import dev.stretto.model.message.Dispatching.NodeChanged;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Planning.Refused;
import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * A planner and a scheduler on the bus. A statement's first word says what the planner does with
 * it; the test plays the scheduler by hand.
 */
final class FakeCluster {
  static final StageId STAGE = new StageId(0);
  static final NodeId WORKER = new NodeId("work1");
  static final List<Column> COLUMNS = List.of(new Column("n", Type.BIGINT));
  private static final Expr.Symbol OUTPUT = new Expr.Symbol("n_1", Type.BIGINT);
  private static final WriteHandle WRITE =
      new WriteHandle(new TableHandle("c", "s", "t", ""), COLUMNS, false);
  private static final QueryPlan PLAN =
      new QueryPlan(
          List.of(
              new Stage(
                  STAGE,
                  new PlanNode.Values(List.of(OUTPUT), List.of()),
                  Stage.Distribution.SINGLE,
                  Stage.OutputLayout.UNDIVIDED,
                  false,
                  true,
                  new Estimate(1, 8))));

  private final EventBus bus;
  private final MessageConsumer<Object> scheduler;
  private final Map<Class<?>, BlockingQueue<Message<Object>>> received = new ConcurrentHashMap<>();

  FakeCluster(Vertx vertx) {
    bus = vertx.eventBus();
    Bus.install(bus);
    scheduler = bus.localConsumer(Addresses.SCHEDULER, this::keep);
    bus.localConsumer(
        Addresses.PLANNER,
        message -> {
          keep(message);
          if (message.body() instanceof PlanStatement statement
              && !statement.sql().equals("ponder")) {
            message.reply(plan(statement.sql()));
          }
        });
    bus.localConsumer(Addresses.MEMBERSHIP, this::keep);
    bus.localConsumer(
        Addresses.worker(WORKER),
        message -> {
          keep(message);
          message.reply(new dev.stretto.model.message.Message.Ack());
        });
  }

  static Planning plan(String sql) {
    return switch (sql.split(" ")[0]) {
      case "run" -> new Planned(PLAN, COLUMNS, null, null, false);
      case "write" -> new Planned(PLAN, COLUMNS, "INSERT", WRITE, false);
      case "guess" -> new Planning.Provisional(new Planned(PLAN, COLUMNS, "INSERT", WRITE, false));
      case "analyze" -> new Planned(PLAN, COLUMNS, null, null, true);
      case "answer" -> answer(42, null);
      case "set" ->
          new Answered(
              COLUMNS,
              answer(1, null).rows(),
              "SET SESSION",
              null,
              List.of(
                  new SessionChange(SessionChange.Kind.SET_CATALOG, "", "tpch"),
                  new SessionChange(SessionChange.Kind.ADD_PREPARED, "p", "SELECT 'a,b'\r\n+ ?")));
      default ->
          new Refused(
              new Failure(
                  ErrorCode.SYNTAX_ERROR, "line 1:8: nonsense", new Failure.Position(1, 8), false));
    };
  }

  static Answered answer(long value, String updateType) {
    return new Answered(
        COLUMNS,
        List.of(List.of(new Literal(Type.BIGINT, Long.toString(value)))),
        updateType,
        updateType == null ? null : value,
        List.of());
  }

  /** A page of consecutive numbers. */
  static byte[] page(long first, int count) {
    try (VectorSchemaRoot root =
        VectorSchemaRoot.create(ArrowFields.schema(List.of(OUTPUT)), Pages.ALLOCATOR)) {
      for (int row = 0; row < count; row++) {
        ((BigIntVector) root.getVector(0)).setSafe(row, first + row);
      }
      root.setRowCount(count);
      return Pages.write(root);
    }
  }

  /** Waits for the next message of this type. */
  Message<Object> next(Class<?> type) throws InterruptedException {
    return Objects.requireNonNull(
        queue(type).poll(60, TimeUnit.SECONDS), () -> "No " + type.getSimpleName());
  }

  <T> T await(Class<T> type) throws InterruptedException {
    return type.cast(next(type).body());
  }

  /**
   * How many messages of this type have come and not been taken, once dispatch has had its turn.
   */
  int unread(Class<?> type) {
    describeRuntime("anyone");
    return queue(type).size();
  }

  RuntimeSnapshot describeRuntime(String user) {
    return bus.<RuntimeSnapshot>request(Addresses.DISPATCH, new DescribeRuntime(user), Bus.LOCAL)
        .await()
        .body();
  }

  /** Returns once dispatch has handled the message. */
  void tell(Dispatching message) {
    bus.send(Addresses.DISPATCH, message, Bus.LOCAL);
    describeRuntime("anyone");
  }

  /** Answers the next fetch, and returns whose it was. */
  QueryId deliver(boolean last, byte[]... pages) throws InterruptedException {
    QueryId query = await(FetchResults.class).query();
    tell(new Results(query, List.of(pages), last, List.of()));
    return query;
  }

  /** Has the scheduler answer every fetch at once with the page. */
  void answerFetches(byte[] page, boolean last) {
    bus.addOutboundInterceptor(
        delivery -> {
          if (delivery.message().body() instanceof FetchResults fetch) {
            bus.send(
                Addresses.DISPATCH, new Results(fetch.query(), List.of(page), last, List.of()));
          }
          delivery.next();
        });
  }

  void stopScheduler() {
    scheduler.unregister().await();
  }

  void reportWorker(NodeStatus.State state) {
    tell(
        new NodeChanged(
            new NodeStatus(
                WORKER,
                "http://127.0.0.1:1",
                null,
                state,
                4,
                1,
                0,
                4000,
                0,
                0,
                new NodeStatus.Cores("own", 4))));
  }

  static QueryProgress progress(
      QueryId query, StageState stage, TaskState task, PlanChange... changes) {
    TaskStats stats = new TaskStats(1200, 2048, 3, 24, 0, 70, 90, 0);
    return new QueryProgress(
        query,
        null,
        List.of(
            new StageStatus(
                STAGE,
                0,
                stage,
                null,
                List.of(),
                STAGE,
                4,
                task.isDone() ? 4 : 1,
                stats,
                Map.of(WaitReason.SLOT, 15L))),
        List.of(new TaskStatus(STAGE, 0, 0, WORKER, task, null, false, 2, 1, 2, 0, stats, null)),
        List.of(changes),
        null);
  }

  private void keep(Message<Object> message) {
    queue(message.body().getClass()).add(message);
  }

  private BlockingQueue<Message<Object>> queue(Class<?> type) {
    return received.computeIfAbsent(type, absent -> new LinkedBlockingQueue<>());
  }
}
