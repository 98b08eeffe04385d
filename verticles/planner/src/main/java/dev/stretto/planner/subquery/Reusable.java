package dev.stretto.planner.subquery;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Values;

/** A plan that a query reads in several places. */
public final class Reusable {
  private final PlanNode plan;
  private final Names names;
  private final boolean shared;
  private final int id;
  private int copies;

  public Reusable(PlanNode plan, Names names) {
    this.plan = plan;
    this.names = names;
    this.shared = !isCheap(plan) && Subplans.correlation(plan).isEmpty();
    this.id = names.subplan();
  }

  /** One more use, with the plan's columns in order under new symbols. */
  public PlanNode use() {
    if (shared) {
      return new Shared(id, plan, names.like(plan.outputs()));
    }
    if (copies++ > 0 && !isDeterministic(plan)) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED,
          "A correlated subquery that is read twice cannot call a non-deterministic function");
    }
    return Renamer.copy(plan, names);
  }

  /** Reading a table again costs less than keeping its rows, and lets each use prune it. */
  private static boolean isCheap(PlanNode plan) {
    PlanNode below = plan;
    while (below instanceof Project || below instanceof Filter) {
      below = below.inputs().get(0);
    }
    return (below instanceof Scan || below instanceof Values) && isDeterministic(plan);
  }

  private static boolean isDeterministic(PlanNode plan) {
    return plan instanceof Shared
        || (Subplans.expressions(plan).stream().allMatch(FunctionTable::isDeterministic)
            && plan.inputs().stream().allMatch(Reusable::isDeterministic));
  }
}
