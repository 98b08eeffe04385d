package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.planner.optimizer.ColumnEstimate;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A filter that keeps the first few rows of each partition of a window. A row outside its own
 * task's first few cannot be among them.
 */
record TopPerGroup(Window window, Literal lastRank) {
  private static final Set<String> RANKS = Set.of("row_number", "rank", "dense_rank");
  private static final Set<String> UPPER_BOUNDS =
      Set.of(Operators.LESS, Operators.LESS_OR_EQUAL, Operators.EQUAL);

  static Optional<TopPerGroup> of(Filter filter) {
    PlanNode input = filter.input();
    if (!(input instanceof Window window)
        || window.calls().size() != 1
        || !RANKS.contains(window.calls().get(0).function())) {
      return Optional.empty();
    }
    for (Expr conjunct : Exprs.conjuncts(filter.predicate())) {
      if (conjunct instanceof Call test
          && UPPER_BOUNDS.contains(test.function())
          && test.arguments().get(0).equals(window.calls().get(0).output())
          && test.arguments().get(1) instanceof Literal bound
          && bound.text() != null) {
        return Optional.of(new TopPerGroup(window, bound));
      }
    }
    return Optional.empty();
  }

  /** The window's input with only each task's first few rows, if that is far fewer. */
  Part thin(Part input, Estimator estimator, int tasks, Names names) {
    double kept =
        estimator.of(window.input()).groups(window.partitionBy())
            * Math.max(1, ColumnEstimate.position(lastRank))
            * tasks;
    if (input.groupedBy(window.partitionBy()).isPresent() || kept > input.size().rows() / 10) {
      return input;
    }
    WindowCall call = window.calls().get(0);
    Symbol rank = names.like(call.output());
    PlanNode ranked =
        new Window(
            input.node(),
            window.partitionBy(),
            window.order(),
            List.of(
                new WindowCall(
                    rank, call.function(), call.arguments(), call.ignoreNulls(), call.frame())));
    PlanNode first = new Filter(ranked, Exprs.predicate(Operators.LESS_OR_EQUAL, rank, lastRank));
    return input
        .under(first, input.size().times(kept / input.size().rows()))
        .select(input.node().outputs());
  }
}
