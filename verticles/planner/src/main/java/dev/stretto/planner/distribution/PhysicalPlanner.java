package dev.stretto.planner.distribution;

import dev.stretto.catalog.Table;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Session;
import dev.stretto.model.table.TableHandle;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.LogicalOptimizer;
import dev.stretto.planner.optimizer.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Optimizes a logical plan and cuts it into stages. */
public final class PhysicalPlanner {
  private PhysicalPlanner() {}

  /** The logical plan has an Output or a TableWrite at its root, and no RemoteSource. */
  public static QueryPlan plan(
      PlanNode logical,
      Function<TableHandle, Table> tables,
      Session session,
      ClusterShape cluster) {
    Estimator estimator = new Estimator(tables);
    Names names = new Names(logical);
    PlanNode optimized = LogicalOptimizer.optimize(logical, estimator, names);
    Sizing sizing = new Sizing(session, cluster, estimator);
    JoinFilters filters = new JoinFilters(session, estimator, sizing);
    Optional<Distribution> oneTask =
        optimized.find(Join.class).stream().anyMatch(filters::prunesPartitions)
            ? Optional.empty()
            : sizing.asOneTask(optimized);
    if (oneTask.isEmpty()) {
      return new Distributor(optimized, session, estimator, sizing, names).plan();
    }
    return new QueryPlan(
        List.of(
            new Stage(
                new StageId(0),
                filters.screenAll(optimized),
                oneTask.get(),
                OutputLayout.UNDIVIDED,
                false,
                Exchanges.isRepeatable(optimized),
                estimator.size(optimized))));
  }
}
