package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Builds and takes apart expressions. */
public final class Exprs {
  private Exprs() {}

  public static Call predicate(String operator, Expr... arguments) {
    return new Call(operator, List.of(arguments), Type.BOOLEAN);
  }

  public static Expr cast(Expr value, Type type) {
    return value.type().equals(type) ? value : new Call(Operators.CAST, List.of(value), type);
  }

  public static Expr and(List<Expr> conjuncts) {
    return switch (conjuncts.size()) {
      case 0 -> Literal.TRUE;
      case 1 -> conjuncts.get(0);
      default -> new Call(Operators.AND, List.copyOf(conjuncts), Type.BOOLEAN);
    };
  }

  public static List<Expr> conjuncts(Expr predicate) {
    if (predicate instanceof Call call && call.function().equals(Operators.AND)) {
      return call.arguments().stream().flatMap(argument -> conjuncts(argument).stream()).toList();
    }
    return predicate.equals(Literal.TRUE) ? List.of() : List.of(predicate);
  }

  /** The columns that the expression reads, without its lambdas' parameters. */
  public static Set<Symbol> symbols(Expr expr) {
    Set<Symbol> found = new LinkedHashSet<>();
    collect(expr, found);
    return found;
  }

  private static void collect(Expr expr, Set<Symbol> found) {
    if (expr instanceof Symbol symbol) {
      found.add(symbol);
    } else if (expr instanceof Call call) {
      call.arguments().forEach(argument -> collect(argument, found));
    } else if (expr instanceof Lambda lambda) {
      collect(lambda.body(), found);
      lambda.parameters().forEach(found::remove);
    }
  }

  /** Applies the rule to every subexpression, innermost first. */
  public static Expr rewrite(Expr expr, UnaryOperator<Expr> rule) {
    if (expr instanceof Call call) {
      List<Expr> arguments =
          call.arguments().stream().map(argument -> rewrite(argument, rule)).toList();
      return rule.apply(new Call(call.function(), arguments, call.type()));
    }
    if (expr instanceof Lambda lambda) {
      return rule.apply(new Lambda(lambda.parameters(), rewrite(lambda.body(), rule)));
    }
    return rule.apply(expr);
  }

  public static Expr substitute(Expr expr, Map<Symbol, ? extends Expr> replacements) {
    return rewrite(
        expr,
        part ->
            part instanceof Symbol symbol
                ? Objects.requireNonNullElse(replacements.get(symbol), part)
                : part);
  }
}
