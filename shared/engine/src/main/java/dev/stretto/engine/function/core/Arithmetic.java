package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Constants;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Operators;
import java.util.Map;

/** Operators on integers and floating-point numbers. DuckDB checks integers for overflow itself. */
final class Arithmetic extends Chapter {
  Arithmetic() {
    super("Arithmetic");
    Map.of(Operators.ADD, "+", Operators.SUBTRACT, "-", Operators.MULTIPLY, "*")
        .forEach(
            (name, symbol) ->
                scalar(name + "(T:integral, T) -> T", "($0 " + symbol + " $1)").exact());
    scalar("$divide(T:integral, T) -> T", call -> unlessByZero(call, "($0 // $1)")).exact();
    scalar("$modulus(T:integral, T) -> T", call -> unlessByZero(call, remainder(call))).exact();
    scalar("$negate(T:integral) -> T", "(- $0)");
    Map.of(
            Operators.ADD,
            "+",
            Operators.SUBTRACT,
            "-",
            Operators.MULTIPLY,
            "*",
            Operators.DIVIDE,
            "/",
            Operators.MODULUS,
            "%")
        .forEach(
            (name, symbol) ->
                scalar(name + "(T:floating, T) -> T", "($0 " + symbol + " $1)")
                    .exact()
                    .neverFails());
    scalar("$negate(T:floating) -> T", "(- $0)").exact().neverFails();
  }

  static String unlessByZero(Invocation call, String quotient) {
    if (Constants.exactNumber(call.argument(1))
        .filter(divisor -> divisor.signum() != 0)
        .isPresent()) {
      return quotient;
    }
    return "(CASE WHEN $1 = 0 AND $0 IS NOT NULL THEN "
        + fail(ErrorCode.DIVISION_BY_ZERO, "Division by zero")
        + " ELSE "
        + quotient
        + " END)";
  }

  /** DuckDB reports an overflow for the least integer modulo -1. */
  private static String remainder(Invocation call) {
    return call.literal(1).filter(text -> !text.equals("-1")).isPresent()
        ? "($0 % $1)"
        : "($0 % CASE WHEN $1 = -1 THEN - $1 ELSE $1 END)";
  }
}
