package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Constants;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Prints decimal arithmetic in 64 bits, which is several times faster than the 128 that its type
 * calls for. The SQL gives the exact value or raises an overflow error.
 */
record NarrowDecimals(Invocation call) {
  /** A larger scale leaves so few whole digits that overflow, which is slow, would be common. */
  private static final int MAX_SCALE = 6;

  /** SQL for an expression of a wide type that has only narrow inputs. */
  Optional<String> print(Expr expr) {
    return isNarrow(expr) || expr.type().scale() > MAX_SCALE || !FunctionTable.isDeterministic(expr)
        ? Optional.empty()
        : narrow(expr).map(sql -> isArithmetic(expr) ? sql : "(- (- " + sql + "))");
  }

  /**
   * Anything else is negated twice, as CASE and COALESCE are unsafe directly under DuckDB's TRY.
   */
  private static boolean isArithmetic(Expr expr) {
    return expr instanceof Call call
        && Set.of(Operators.ADD, Operators.SUBTRACT, Operators.MULTIPLY).contains(call.function());
  }

  private static boolean isNarrow(Expr expr) {
    return expr.type().precision() <= DecimalArithmetic.NARROW_DIGITS;
  }

  private Optional<String> narrow(Expr expr) {
    Type type = Type.decimal(DecimalArithmetic.NARROW_DIGITS, expr.type().scale());
    if (isNarrow(expr) && expr.type().is(Kind.DECIMAL)) {
      return Optional.of(call.print(expr));
    }
    if (expr.type().isIntegral() || Constants.of(expr).isPresent()) {
      return Optional.of(SqlText.cast(call.print(expr), type));
    }
    if (!(expr instanceof Call wide)) {
      return Optional.empty();
    }
    List<Expr> operands = wide.arguments();
    return switch (wide.function()) {
      case Operators.ADD -> binary(operands, " + ");
      case Operators.SUBTRACT -> binary(operands, " - ");
      case Operators.MULTIPLY -> binary(operands, " * ");
      case Operators.CAST ->
          Coercions.canCoerce(operands.get(0).type(), wide.type())
              ? narrow(operands.get(0)).map(value -> SqlText.cast(value, type))
              : Optional.empty();
      case Operators.CASE -> choice(operands);
      default -> Optional.empty();
    };
  }

  private Optional<String> binary(List<Expr> operands, String symbol) {
    return narrow(operands.get(0))
        .flatMap(left -> narrow(operands.get(1)).map(right -> "(" + left + symbol + right + ")"));
  }

  private Optional<String> choice(List<Expr> operands) {
    if (operands.size() != 3) {
      return Optional.empty();
    }
    return narrow(operands.get(1))
        .flatMap(
            then ->
                narrow(operands.get(2))
                    .map(
                        otherwise ->
                            "(CASE WHEN %s THEN %s ELSE %s END)"
                                .formatted(call.print(operands.get(0)), then, otherwise)));
  }
}
