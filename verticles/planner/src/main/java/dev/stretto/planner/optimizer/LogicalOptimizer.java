package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.EmptyInputs;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.analysis.Cancellation;
import java.util.List;

/**
 * Rewrites the analyzer's plan into a cheaper one with the same result. It knows nothing of the
 * cluster.
 */
public final class LogicalOptimizer {
  private LogicalOptimizer() {}

  public static PlanNode optimize(PlanNode plan, Estimator estimator, Names names) {
    PlanNode fused = new AggregateFusion(estimator, names).apply(plan);
    return new SharedSubplans(estimator, names)
        .optimize(
            new RepeatedSubplans(names).apply(fused),
            LogicalOptimizer::placeFilters,
            part -> arrange(part, estimator, names));
  }

  private static PlanNode placeFilters(PlanNode plan) {
    Cancellation.check();
    PlanNode pushed = PredicatePushdown.apply(new ColumnPruning().apply(plan));
    return Plans.select(EmptyInputs.prune(pushed), plan.outputs());
  }

  private static PlanNode arrange(PlanNode plan, Estimator estimator, Names names) {
    PlanNode arranged = plan;
    if (!plan.find(Join.class).isEmpty()) {
      PlanNode ordered = tidy(new JoinOrdering(estimator, names).apply(plan), plan.outputs());
      arranged = tidy(new EagerAggregation(estimator, names).apply(ordered), plan.outputs());
    }
    if (plan.find(Aggregate.class).stream()
        .anyMatch(node -> node.calls().stream().anyMatch(AggregateCall::distinct))) {
      arranged = tidy(new DistinctBits(estimator, names).apply(arranged), plan.outputs());
    }
    return ScanConstraints.apply(arranged);
  }

  private static PlanNode tidy(PlanNode plan, List<Symbol> outputs) {
    return new ColumnPruning().apply(Plans.select(plan, outputs));
  }
}
