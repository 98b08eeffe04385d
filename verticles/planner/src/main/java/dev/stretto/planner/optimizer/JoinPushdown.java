package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Shares filters and a join's own conditions out among its inputs, its condition and its output.
 */
final class JoinPushdown {
  private final Join join;
  private final Set<Symbol> leftColumns;
  private final Set<Symbol> rightColumns;
  private final List<Expr> toLeft = new ArrayList<>();
  private final List<Expr> toRight = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final List<Expr> above = new ArrayList<>();

  private JoinPushdown(Join join) {
    this.join = join;
    leftColumns = Set.copyOf(join.left().outputs());
    rightColumns = Set.copyOf(join.right().outputs());
  }

  static PlanNode push(Join given, List<Expr> filters, Set<Symbol> notNull) {
    Set<Symbol> rejected = Predicates.rejectedNulls(Exprs.and(filters));
    rejected.addAll(notNull);
    Join join = Joins.leftToRight(withoutRejectedRows(given, rejected));
    Optional<PlanNode> anti = asAntiJoin(join, filters);
    if (anti.isPresent()) {
      return PredicatePushdown.push(anti.get(), filters, notNull);
    }
    return new JoinPushdown(join).distribute(filters, rejected);
  }

  /** An outer join need not pad rows with NULLs that are then discarded. */
  private static Join withoutRejectedRows(Join join, Set<Symbol> rejected) {
    JoinKind kind = join.kind();
    if (kind != JoinKind.LEFT && kind != JoinKind.RIGHT && kind != JoinKind.FULL) {
      return join;
    }
    boolean keepsLeft =
        kind.emitsUnmatchedLeft() && Collections.disjoint(rejected, join.right().outputs());
    boolean keepsRight =
        kind.emitsUnmatchedRight() && Collections.disjoint(rejected, join.left().outputs());
    JoinKind needed =
        keepsLeft
            ? (keepsRight ? JoinKind.FULL : JoinKind.LEFT)
            : (keepsRight ? JoinKind.RIGHT : JoinKind.INNER);
    return new Join(needed, join.left(), join.right(), join.keys(), join.residual());
  }

  /** {@code a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL} keeps just the unmatched rows. */
  private static Optional<PlanNode> asAntiJoin(Join join, List<Expr> filters) {
    if (join.kind() != JoinKind.LEFT) {
      return Optional.empty();
    }
    Set<Expr> setByMatch = new HashSet<>(join.right().outputs());
    setByMatch.retainAll(Predicates.rejectedNulls(Exprs.and(Joins.conditions(join))));
    if (filters.stream()
        .flatMap(filter -> Predicates.arguments(filter, Operators.IS_NULL).stream())
        .noneMatch(setByMatch::contains)) {
      return Optional.empty();
    }
    Map<Symbol, Expr> nulls = new LinkedHashMap<>();
    join.right().outputs().forEach(symbol -> nulls.put(symbol, new Literal(symbol.type(), null)));
    return Optional.of(
        Plans.extend(
            new Join(JoinKind.ANTI, join.left(), join.right(), join.keys(), join.residual()),
            nulls));
  }

  private PlanNode distribute(List<Expr> filters, Set<Symbol> rejected) {
    Exprs.conjuncts(Simplifier.simplify(Exprs.and(Joins.conditions(join))))
        .forEach(this::placeCondition);
    filters.forEach(this::placeFilter);
    JoinKind kind = join.kind();
    List<Expr> impliedLeft =
        kind.emitsUnmatchedLeft()
            ? List.of()
            : implied(join.right(), toRight, join.left(), leftColumns);
    List<Expr> impliedRight =
        kind.emitsUnmatchedRight()
            ? List.of()
            : implied(join.left(), toLeft, join.right(), rightColumns);
    toLeft.addAll(impliedLeft);
    toRight.addAll(impliedRight);

    Set<Symbol> unmatched = Predicates.rejectedNulls(Exprs.and(conditions));
    Set<Symbol> either = new HashSet<>(rejected);
    either.addAll(unmatched);
    PlanNode left =
        PredicatePushdown.push(join.left(), toLeft, kind.emitsUnmatchedLeft() ? rejected : either);
    PlanNode right =
        PredicatePushdown.push(
            join.right(),
            toRight,
            kind == JoinKind.INNER ? either : kind == JoinKind.FULL ? Set.of() : unmatched);
    return Plans.filter(new Join(kind, left, right, List.of(), Exprs.and(conditions)), above);
  }

  private void placeCondition(Expr condition) {
    Set<Symbol> read = Exprs.symbols(condition);
    boolean movable = Effects.isMovable(condition);
    if (movable && !join.kind().emitsUnmatchedRight() && rightColumns.containsAll(read)) {
      toRight.add(condition);
    } else if (movable && !join.kind().emitsUnmatchedLeft() && leftColumns.containsAll(read)) {
      toLeft.add(condition);
    } else {
      conditions.add(condition);
    }
  }

  private void placeFilter(Expr filter) {
    if (join.kind() == JoinKind.INNER) {
      placeCondition(filter);
    } else if (join.kind() != JoinKind.FULL && leftColumns.containsAll(Exprs.symbols(filter))) {
      toLeft.add(filter);
    } else {
      above.add(filter);
    }
  }

  /** The tests that the target's matching rows must pass, because the source's rows do. */
  private List<Expr> implied(
      PlanNode source, List<Expr> sourceFilters, PlanNode target, Set<Symbol> targetColumns) {
    List<Expr> tests =
        new Facts().add(source).add(sourceFilters).add(conditions).testsOf(targetColumns);
    if (!tests.isEmpty()) {
      tests.removeAll(new HashSet<>(new Facts().add(target).testsOf(targetColumns)));
    }
    return tests;
  }
}
