package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Replaces columns by their definitions, where that neither changes results nor grows without
 * bound.
 */
final class Inlining {
  /** How many calls a definition may have, and still be copied to several places. */
  private static final int COPY_LIMIT = 12;

  private Inlining() {}

  static Expr inline(Expr user, Map<Symbol, Expr> definitions) {
    return Simplifier.simplify(Exprs.substitute(user, definitions));
  }

  /** Whether a filter may compute the definitions that it reads over again. */
  static boolean canCopyInto(Expr user, Map<Symbol, Expr> definitions) {
    return Exprs.symbols(user).stream()
        .map(symbol -> definitions.getOrDefault(symbol, symbol))
        .allMatch(
            definition ->
                !(definition instanceof Call)
                    || (isSmall(definition)
                        && Effects.isMovable(definition)
                        && reads(user, definitions) <= COPY_LIMIT));
  }

  /** Whether the users may take the place of the definitions: none would be computed twice. */
  static boolean canMoveInto(List<Expr> users, Map<Symbol, Expr> definitions) {
    Set<Symbol> read = new HashSet<>();
    return users.stream().allMatch(user -> readsOnce(user, true, definitions, read));
  }

  private static boolean readsOnce(
      Expr user, boolean whole, Map<Symbol, Expr> definitions, Set<Symbol> read) {
    if (user instanceof Symbol symbol && definitions.get(symbol) instanceof Call definition) {
      return read.add(symbol) && (whole || (isSmall(definition) && Effects.isMovable(definition)));
    }
    if (user instanceof Call call && !call.function().equals(Operators.TRY)) {
      return call.arguments().stream()
          .allMatch(argument -> readsOnce(argument, false, definitions, read));
    }
    // Under TRY a definition's errors would vanish, and a lambda would compute it for each element.
    return Exprs.symbols(user).stream()
        .noneMatch(symbol -> definitions.get(symbol) instanceof Call);
  }

  static boolean isSmall(Expr expr) {
    return count(expr, Call.class::isInstance) <= COPY_LIMIT;
  }

  private static int reads(Expr user, Map<Symbol, Expr> definitions) {
    return count(
        user, part -> part instanceof Symbol symbol && definitions.get(symbol) instanceof Call);
  }

  private static int count(Expr expr, Predicate<Expr> counted) {
    int own = counted.test(expr) ? 1 : 0;
    if (expr instanceof Call call) {
      return own + call.arguments().stream().mapToInt(argument -> count(argument, counted)).sum();
    }
    return expr instanceof Lambda lambda ? count(lambda.body(), counted) : own;
  }
}
