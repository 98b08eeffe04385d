package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.planner.optimizer.JoinRegion.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Sorts a region's conditions into classes of equal keys, filters of one relation, and the rest.
 */
final class RegionConditions {
  private static final double LARGE_ROWS = 500_000;
  private static final double MAX_SHARE_KEPT = 0.35;

  /** For each column of an inner relation, all the columns of that relation. */
  private final Map<Symbol, Set<Symbol>> siblings = new HashMap<>();

  private final List<Set<Expr>> keyClasses;
  private final List<Expr> local = new ArrayList<>();
  private final List<Expr> others = new ArrayList<>();

  RegionConditions(JoinRegion region) {
    for (Relation relation : region.relations()) {
      if (relation.kind() == JoinKind.INNER) {
        Set<Symbol> columns = Set.copyOf(relation.plan().outputs());
        columns.forEach(column -> siblings.put(column, columns));
      }
    }
    Equivalences equal = new Equivalences();
    for (Expr condition : region.conditions()) {
      if (isLocal(condition)) {
        local.add(condition);
      } else {
        Equality.in(condition)
            .filter(key -> !key.nullSafe() && isLocal(key.left()) && isLocal(key.right()))
            .ifPresentOrElse(
                key -> equal.add(key.left(), key.right()), () -> others.add(condition));
      }
    }
    keyClasses = equal.all();
  }

  private boolean isLocal(Expr expr) {
    Set<Symbol> read = Exprs.symbols(expr);
    return !read.isEmpty()
        && siblings.getOrDefault(read.iterator().next(), Set.of()).containsAll(read);
  }

  List<Set<Expr>> keyClasses() {
    return keyClasses;
  }

  List<Expr> others() {
    return others;
  }

  /** The relation, filtered by all that the conditions say of it alone. */
  Relation filter(Relation relation, Estimator estimator) {
    if (relation.kind() != JoinKind.INNER) {
      return relation;
    }
    Set<Symbol> columns = Set.copyOf(relation.plan().outputs());
    Predicate<Expr> isOwn = expr -> columns.containsAll(Exprs.symbols(expr));
    List<Expr> filters = new ArrayList<>(local.stream().filter(isOwn).toList());
    // Joins compare one member of a class for each relation, so its other members are tied to that
    // one here.
    for (Set<Expr> members : keyClasses) {
      List<Expr> own = members.stream().filter(isOwn).toList();
      own.stream()
          .skip(1)
          .forEach(member -> filters.add(new Equality(own.get(0), member, false).toExpr()));
    }
    others.stream()
        .filter(isOwn.negate())
        .flatMap(condition -> Exprs.conjuncts(Predicates.impliedOn(condition, columns)).stream())
        .filter(implied -> pays(implied, estimator.of(relation.plan())))
        .forEach(filters::add);
    return filters.isEmpty()
        ? relation
        : relation.with(PredicatePushdown.push(relation.plan(), filters, Set.of()));
  }

  /** An OR over a large table costs more than a join's probe, so it must drop most rows. */
  private static boolean pays(Expr implied, RelationEstimate relation) {
    return Predicates.disjuncts(implied).size() == 1
        || relation.rows() < LARGE_ROWS
        || Selectivity.of(implied, relation) <= MAX_SHARE_KEPT;
  }
}
