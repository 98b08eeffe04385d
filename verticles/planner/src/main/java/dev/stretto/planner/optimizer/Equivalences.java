package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sets of expressions that are equal to one another. */
final class Equivalences {
  private final Map<Expr, Set<Expr>> classes = new LinkedHashMap<>();

  void add(Expr first, Expr second) {
    Set<Expr> merged = new LinkedHashSet<>(of(first));
    merged.addAll(of(second));
    merged.forEach(member -> classes.put(member, merged));
  }

  /** The expression and all that equal it. */
  Set<Expr> of(Expr member) {
    return classes.getOrDefault(member, Set.of(member));
  }

  List<Set<Expr>> all() {
    return classes.values().stream().distinct().toList();
  }
}
