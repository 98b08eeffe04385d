package dev.stretto.worker.task;

import dev.stretto.exchange.Exchange;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.model.type.Type;
import dev.stretto.worker.slot.QueryUsage;
import dev.stretto.worker.slot.Slots;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.Executor;

/** Runs one empty task, so that the first real one finds DuckDB, Arrow and the printer loaded. */
public final class WarmUp implements Task.Listener {
  private WarmUp() {}

  public static void start(Vertx vertx, Facilities shared, Executor threads) {
    SourceId source = new SourceId(0);
    PlanNode fragment =
        new PlanNode.Aggregate(
            new RemoteSource(
                source, new StageId(1), List.of(new Symbol("x", Type.BIGINT)), false, List.of()),
            List.of(),
            List.of(AggregateCall.of(new Symbol("n", Type.BIGINT), "count")));
    TaskSpec spec =
        new TaskSpec(
            new AttemptId(new QueryId("warm_up"), new StageId(0), 0, 0),
            fragment,
            OutputLayout.UNDIVIDED,
            List.of(),
            List.of(new TaskInput(source, List.of(0), List.of(), true)),
            TaskSpec.Room.ONE_SLOT,
            false,
            "UTC",
            0);
    // It takes none of the worker's slots, and leaves nothing in its exchange.
    Exchange exchange = new Exchange(vertx, NodeId.random(), new Exchange.Limits(1 << 20, 0), null);
    Facilities own =
        new Facilities(
            shared.engine(), exchange, shared.catalogs(), new Slots(1, 1, System::nanoTime));
    new Task(spec, new QueryUsage(), own, new WarmUp()).submit(threads);
  }

  @Override
  public void onFirstOutput(Task task) {}

  @Override
  public void onExit(Task task) {}
}
