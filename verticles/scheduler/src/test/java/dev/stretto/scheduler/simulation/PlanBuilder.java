package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Builds plans of real fragments over simulated tables. Every relation has one column. */
final class PlanBuilder {
  private final SimCatalog catalog;
  private final Deque<Stage> stages = new ArrayDeque<>();
  private int names;

  PlanBuilder(SimCatalog catalog) {
    this.catalog = catalog;
  }

  Scan scan(SimTable table) {
    return scan(table, false, null);
  }

  Scan replicatedScan(SimTable table) {
    return scan(table, true, null);
  }

  Scan groupedScan(SimTable table) {
    return scan(table, false, "c");
  }

  RemoteSource read(Stage producer) {
    return new RemoteSource(new SourceId(names++), producer.id(), column(), false, List.of());
  }

  RemoteSource broadcast(Stage producer) {
    return new RemoteSource(new SourceId(names++), producer.id(), column(), true, List.of());
  }

  PlanNode join(PlanNode probe, PlanNode build) {
    Symbol key = probe.outputs().get(0);
    List<PlanNode.JoinKey> keys = List.of(new PlanNode.JoinKey(key, build.outputs().get(0), false));
    Join join = new Join(JoinKind.INNER, probe, build, keys, Expr.Literal.TRUE);
    return new PlanNode.Project(join, List.of(key), List.of(key));
  }

  PlanNode union(PlanNode first, PlanNode second) {
    return new Union(List.of(first, second), column());
  }

  PlanNode aggregate(PlanNode input) {
    return new Aggregate(input, input.outputs(), List.of());
  }

  PlanNode limit(PlanNode input) {
    return new Limit(input, 0, 1);
  }

  PlanNode write(PlanNode input) {
    TableHandle target = new TableHandle("sim", "sim", "target", "");
    return new PlanNode.TableWrite(input, new WriteHandle(target, List.of(), false));
  }

  /** A repeatable stage that streams one bucket. */
  Stage stage(Distribution distribution, PlanNode fragment) {
    return stage(distribution, fragment, 1, false, true);
  }

  Stage stage(
      Distribution distribution,
      PlanNode fragment,
      int buckets,
      boolean materialized,
      boolean repeatable) {
    OutputLayout layout =
        buckets == 1
            ? OutputLayout.UNDIVIDED
            : new OutputLayout(fragment.outputs(), buckets, List.of());
    // A scan that is expected to be large tempts the runtime optimizer to broadcast its join.
    Estimate estimate =
        distribution == Distribution.GROUPED || (distribution == Distribution.SOURCE && !repeatable)
            ? new Estimate(1e6, 1e9)
            : Estimate.UNKNOWN;
    stages.addFirst(
        new Stage(
            new StageId(stages.size()),
            fragment,
            distribution,
            layout,
            materialized,
            repeatable,
            estimate));
    return stages.getFirst();
  }

  /** The stage that was made last is the root. */
  QueryPlan plan() {
    return new QueryPlan(List.copyOf(stages));
  }

  /** Ends the plan with one task that aggregates all of the stage's output. */
  QueryPlan gathered(Stage stage) {
    stage(Distribution.SINGLE, aggregate(read(stage)));
    return plan();
  }

  private Scan scan(SimTable table, boolean replicated, String groupedBy) {
    return new Scan(
        new SourceId(names++),
        catalog.register(table),
        column(),
        List.of("c"),
        Map.of(),
        replicated,
        groupedBy);
  }

  private List<Symbol> column() {
    return List.of(new Symbol("c_" + names++, Type.BIGINT));
  }
}
