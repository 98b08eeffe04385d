package dev.stretto.planner.optimizer;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.WindowCall;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Whether computing something elsewhere, or again, could change a query's result. */
public final class Effects {
  private static final Set<String> EXACT_ON_FLOATS = Set.of("count", "min", "max");
  private static final Set<String> SUMS = Set.of("sum", "avg");
  private static final Set<String> RANKS =
      Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

  private Effects() {}

  /**
   * Whether it may be computed on other rows, or more often: it is not random and checks nothing.
   */
  static boolean isMovable(Expr expr) {
    return !(expr instanceof Call) || (FunctionTable.isDeterministic(expr) && !raises(expr));
  }

  private static boolean raises(Expr expr) {
    return expr instanceof Call call
        && (call.function().equals(Operators.FAIL)
            || call.arguments().stream().anyMatch(Effects::raises));
  }

  /** Whether the node alone gives the same rows on every run, from the same rows in any order. */
  public static boolean isRepeatable(PlanNode node) {
    if (node instanceof Aggregate aggregate) {
      return aggregate.calls().stream().allMatch(Effects::isRepeatable);
    }
    if (node instanceof Window window) {
      return window.calls().stream().allMatch(Effects::isRepeatable);
    }
    return !(node instanceof Limit) && expressions(node).allMatch(FunctionTable::isDeterministic);
  }

  private static boolean isRepeatable(AggregateCall call) {
    Expr filter = call.filter();
    return ignoresOrder(call.function(), call.arguments(), call.output())
        && (filter == null || FunctionTable.isDeterministic(filter));
  }

  private static boolean isRepeatable(WindowCall call) {
    boolean seesWholeTies =
        call.frame().unit() != WindowCall.Unit.ROWS
            && (EXACT_ON_FLOATS.contains(call.function()) || SUMS.contains(call.function()));
    return RANKS.contains(call.function())
        || (seesWholeTies && ignoresOrder(call.function(), call.arguments(), call.output()));
  }

  /** Floating-point sums round differently in another order. */
  private static boolean ignoresOrder(String function, List<Expr> arguments, Symbol result) {
    boolean rounds =
        result.type().isFloating()
            || arguments.stream().anyMatch(argument -> argument.type().isFloating());
    return !FunctionTable.isOrderSensitive(function)
        && (!rounds || EXACT_ON_FLOATS.contains(function))
        && arguments.stream().allMatch(FunctionTable::isDeterministic);
  }

  private static Stream<Expr> expressions(PlanNode node) {
    if (node instanceof Filter filter) {
      return Stream.of(filter.predicate());
    }
    if (node instanceof Project project) {
      return project.expressions().stream();
    }
    if (node instanceof Join join) {
      return Stream.of(join.residual());
    }
    if (node instanceof Unnest unnest) {
      return unnest.arrays().stream();
    }
    return node instanceof Values values
        ? values.rows().stream().flatMap(List::stream)
        : Stream.empty();
  }
}
