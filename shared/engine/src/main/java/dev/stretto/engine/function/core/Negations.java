package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Presto reads a query's {@code NOT x < y} as {@code x >= y}, so that for NaN it is false too. */
public final class Negations extends Chapter {
  private static final String NEGATION = "$negation";
  private static final Map<String, String> OPPOSITES =
      Map.of(
          Operators.LESS,
          Operators.GREATER_OR_EQUAL,
          Operators.LESS_OR_EQUAL,
          Operators.GREATER,
          Operators.GREATER,
          Operators.LESS_OR_EQUAL,
          Operators.GREATER_OR_EQUAL,
          Operators.LESS);

  Negations() {
    super("Conditional");
    scalar(NEGATION + "(boolean) -> boolean", call -> call.print(negated(call.argument(0))))
        .exact()
        .neverFails();
  }

  /** A NOT that a query wrote. It keeps its operand whole, which may be a key of GROUP BY. */
  public static Expr of(Expr predicate) {
    return Exprs.predicate(ordersFloating(predicate) ? NEGATION : Operators.NOT, predicate);
  }

  private static boolean ordersFloating(Expr predicate) {
    return predicate instanceof Call call
        && switch (call.function()) {
          case Operators.AND, Operators.OR, NEGATION ->
              call.arguments().stream().anyMatch(Negations::ordersFloating);
          default ->
              OPPOSITES.containsKey(call.function()) && call.arguments().get(0).type().isFloating();
        };
  }

  private static Expr negated(Expr predicate) {
    if (!(predicate instanceof Call call) || !ordersFloating(call)) {
      return Exprs.predicate(Operators.NOT, predicate);
    }
    List<Expr> operands = call.arguments();
    return switch (call.function()) {
      case NEGATION -> operands.get(0);
      case Operators.AND, Operators.OR ->
          new Call(
              call.function().equals(Operators.AND) ? Operators.OR : Operators.AND,
              operands.stream().map(Negations::negated).toList(),
              Type.BOOLEAN);
      default ->
          new Call(Objects.requireNonNull(OPPOSITES.get(call.function())), operands, Type.BOOLEAN);
    };
  }
}
