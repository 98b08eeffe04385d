package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Converts between a join's keys and residual, and one list of conditions. */
final class Joins {
  private Joins() {}

  static List<Expr> conditions(Join join) {
    List<Expr> conditions = new ArrayList<>();
    join.keys()
        .forEach(
            key -> conditions.add(new Equality(key.left(), key.right(), key.nullSafe()).toExpr()));
    conditions.addAll(Exprs.conjuncts(join.residual()));
    return conditions;
  }

  /** A join whose keys are the equalities among the conditions. Computed keys become columns. */
  static Join build(
      JoinKind kind, PlanNode left, PlanNode right, List<Expr> conditions, Names names) {
    Set<Symbol> leftColumns = Set.copyOf(left.outputs());
    Set<Symbol> rightColumns = Set.copyOf(right.outputs());
    Map<Symbol, Expr> leftKeys = new LinkedHashMap<>();
    Map<Symbol, Expr> rightKeys = new LinkedHashMap<>();
    Set<JoinKey> keys = new LinkedHashSet<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr condition : conditions) {
      Equality.between(condition, leftColumns, rightColumns)
          .ifPresentOrElse(
              key ->
                  keys.add(
                      new JoinKey(
                          column(key.left(), leftKeys, names),
                          column(key.right(), rightKeys, names),
                          key.nullSafe())),
              () -> residual.add(condition));
    }
    return new Join(
        kind,
        Plans.extend(left, leftKeys),
        Plans.extend(right, rightKeys),
        List.copyOf(keys),
        Exprs.and(residual));
  }

  private static Symbol column(Expr key, Map<Symbol, Expr> computed, Names names) {
    if (key instanceof Symbol symbol) {
      return symbol;
    }
    Symbol symbol = names.symbol("key", key.type());
    computed.put(symbol, key);
    return symbol;
  }

  /** The join with its preserved or filtered side on the left. */
  static Join leftToRight(Join join) {
    return join.kind().canReplicateRight() || join.kind() == JoinKind.FULL ? join : join.flipped();
  }
}
