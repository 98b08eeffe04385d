package dev.stretto.planner.subquery;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.planner.analysis.Cancellation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds and inspects logical plans that may still read the columns of an enclosing query. */
public final class Subplans {
  /** What a SELECT without FROM reads. */
  public static final PlanNode ONE_ROW = new Values(List.of(), List.of(List.of()));

  private Subplans() {}

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  public static PlanNode filter(PlanNode input, Expr predicate) {
    return predicate.equals(Literal.TRUE) ? input : new Filter(input, predicate);
  }

  public static PlanNode cross(PlanNode left, PlanNode right) {
    if (left.equals(ONE_ROW) || right.equals(ONE_ROW)) {
      return left.equals(ONE_ROW) ? right : left;
    }
    return new Join(JoinKind.INNER, left, right, List.of(), Literal.TRUE);
  }

  public static PlanNode distinct(PlanNode input, Collection<Symbol> columns) {
    return new Aggregate(input, List.copyOf(new LinkedHashSet<>(columns)), List.of());
  }

  /** Joins rows whose columns are pairwise not distinct. */
  public static PlanNode joinAlike(
      JoinKind kind, PlanNode left, List<Symbol> leftKeys, PlanNode right, List<Symbol> rightKeys) {
    List<JoinKey> keys =
        IntStream.range(0, leftKeys.size())
            .mapToObj(i -> new JoinKey(leftKeys.get(i), rightKeys.get(i), true))
            .toList();
    return new Join(kind, left, right, keys, Literal.TRUE);
  }

  public static PlanNode numbered(
      PlanNode input, List<Symbol> partitionBy, List<SortKey> order, Symbol number) {
    WindowCall call =
        new WindowCall(number, "row_number", List.of(), false, WindowCall.Frame.DEFAULT);
    return new Window(input, partitionBy, order, List.of(call));
  }

  /** The expressions that the node itself evaluates. */
  public static List<Expr> expressions(PlanNode node) {
    List<Expr> found = new ArrayList<>();
    if (node instanceof Filter filter) {
      found.add(filter.predicate());
    } else if (node instanceof Project project) {
      found.addAll(project.expressions());
    } else if (node instanceof Join join) {
      found.add(join.residual());
    } else if (node instanceof Unnest unnest) {
      found.addAll(unnest.arrays());
    } else if (node instanceof Values values) {
      values.rows().forEach(found::addAll);
    }
    // Aggregates and windows read only symbols of their input, and literals.
    return found;
  }

  /** Whether the expression reads any of the columns. */
  public static boolean reads(Expr expr, Set<Symbol> columns) {
    if (expr instanceof Call call) {
      return call.arguments().stream().anyMatch(argument -> reads(argument, columns));
    }
    return expr instanceof Lambda lambda
        ? reads(lambda.body(), columns)
        : expr instanceof Symbol && columns.contains(expr);
  }

  /** Whether any part of the plan reads any of the columns. */
  public static boolean reads(PlanNode plan, Set<Symbol> columns) {
    Cancellation.check();
    return !(plan instanceof Shared)
        && (expressions(plan).stream().anyMatch(expr -> reads(expr, columns))
            || plan.inputs().stream().anyMatch(input -> reads(input, columns)));
  }

  /** The columns of enclosing queries that the plan reads. */
  public static Set<Symbol> correlation(PlanNode plan) {
    Set<Symbol> found = new LinkedHashSet<>();
    if (!(plan instanceof Shared)) {
      Cancellation.check();
      expressions(plan).forEach(expr -> found.addAll(Exprs.symbols(expr)));
      for (PlanNode input : plan.inputs()) {
        if (!found.isEmpty()) {
          input.outputs().forEach(found::remove);
        }
        found.addAll(correlation(input));
      }
    }
    return found;
  }

  /** Whether the plan gives one row whatever the data. */
  static boolean isOneRow(PlanNode plan) {
    if (plan instanceof Project project) {
      return isOneRow(project.input());
    }
    if (plan instanceof Join join) {
      return join.kind() == JoinKind.INNER
          && join.keys().isEmpty()
          && join.residual().equals(Literal.TRUE)
          && isOneRow(join.left())
          && isOneRow(join.right());
    }
    return (plan instanceof Aggregate aggregate && aggregate.keys().isEmpty())
        || (plan instanceof Values values && values.rows().size() == 1);
  }
}
