package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A condition that a hash join can test: two expressions of one type are equal. */
record Equality(Expr left, Expr right, boolean nullSafe) {
  static Optional<Equality> in(Expr condition) {
    List<Expr> sides = Predicates.arguments(condition, Operators.EQUAL);
    List<Expr> negated = Predicates.arguments(condition, Operators.NOT);
    if (!negated.isEmpty()) {
      sides = Predicates.arguments(negated.get(0), Operators.DISTINCT_FROM);
    }
    return sides.isEmpty() || !sides.get(0).type().equals(sides.get(1).type())
        ? Optional.empty()
        : Optional.of(new Equality(sides.get(0), sides.get(1), !negated.isEmpty()));
  }

  /** The condition as a key whose left side reads only the first columns, and right the second. */
  static Optional<Equality> between(Expr condition, Set<Symbol> first, Set<Symbol> second) {
    return in(condition).stream()
        .flatMap(equality -> Stream.of(equality, equality.flipped()))
        .filter(equality -> reads(equality.left, first) && reads(equality.right, second))
        .filter(equality -> Effects.isMovable(condition))
        .findFirst();
  }

  private static boolean reads(Expr side, Set<Symbol> columns) {
    Set<Symbol> read = Exprs.symbols(side);
    return !read.isEmpty() && columns.containsAll(read);
  }

  Equality flipped() {
    return new Equality(right, left, nullSafe);
  }

  Expr toExpr() {
    return nullSafe
        ? Exprs.predicate(Operators.NOT, Exprs.predicate(Operators.DISTINCT_FROM, left, right))
        : Exprs.predicate(Operators.EQUAL, left, right);
  }
}
