package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Constants;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Comparisons, kept plain enough for DuckDB to push them into scans and joins. */
public final class Comparisons extends Chapter {
  /** DuckDB's symbol for each operator that is NULL when either operand is. */
  public static final Map<String, String> SYMBOLS =
      Map.of(
          Operators.EQUAL, "=",
          Operators.NOT_EQUAL, "<>",
          Operators.LESS, "<",
          Operators.LESS_OR_EQUAL, "<=",
          Operators.GREATER, ">",
          Operators.GREATER_OR_EQUAL, ">=");

  Comparisons() {
    super("Comparison");
    SYMBOLS.forEach(
        (name, symbol) ->
            scalar(
                    name + (isEquality(symbol) ? "(T, T)" : "(T:orderable, T)") + " -> boolean",
                    call -> compare(call, symbol))
                .when(types -> types.get(0).fields().isEmpty())
                .exact()
                .neverFails());
    scalar(
            "$between(T:orderable, T, T) -> boolean",
            call ->
                "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN "
                    + call.print(
                        Exprs.and(
                            bounds(
                                call.value(operand(call, 0), call.type(0)),
                                call.value(1),
                                call.value(2))))
                    + " END")
        .neverFails();
    scalar(Operators.BITS + "(T:floating) -> bigint", "java_double_bits(CAST($0 AS DOUBLE))")
        .neverFails();
    java("java_double_bits(double) -> bigint", a -> Double.doubleToLongBits(a.number(0)));
    scalar("$is_negative_zero(T:floating) -> boolean", "($0 = 0 AND signbit($0))")
        .exact()
        .neverFails();
    scalar("$nan_to_null(T:floating) -> T", "CASE WHEN NOT isnan($0) THEN $0 END").neverFails();
    scalar(
            "$distinct_from(T, T) -> boolean",
            call -> "(" + canonical(call, 0) + " IS DISTINCT FROM " + canonical(call, 1) + ")")
        .exact()
        .neverFails();
  }

  /** Predicates that are all true just when a condition is, with BETWEEN as two comparisons. */
  public static List<Expr> conjuncts(Expr condition) {
    return Exprs.conjuncts(condition).stream()
        .flatMap(part -> asComparisons(part).stream())
        .toList();
  }

  /** In a table's own filter, Presto reads NOT BETWEEN as two comparisons too. */
  public static List<Expr> scanConjuncts(Expr condition) {
    return conjuncts(condition).stream()
        .map(
            part ->
                part instanceof Call not && not.function().equals(Operators.NOT)
                    ? Negations.of(Exprs.and(asComparisons(not.arguments().get(0))))
                    : part)
        .toList();
  }

  private static List<Expr> asComparisons(Expr predicate) {
    return predicate instanceof Call call
            && call.function().equals(Operators.BETWEEN)
            && FunctionTable.isDeterministic(call)
            && call.arguments().stream()
                .noneMatch(each -> each instanceof Literal literal && literal.text() == null)
        ? bounds(call.arguments().get(0), call.arguments().get(1), call.arguments().get(2))
        : List.of(predicate);
  }

  private static List<Expr> bounds(Expr value, Expr low, Expr high) {
    return List.of(
        Exprs.predicate(Operators.GREATER_OR_EQUAL, value, low),
        Exprs.predicate(Operators.LESS_OR_EQUAL, value, high));
  }

  static boolean isEquality(String symbol) {
    return symbol.equals("=") || symbol.equals("<>");
  }

  private static String canonical(Invocation call, int position) {
    return call.type(position).isIntegral()
        ? operand(call, position)
        : call.print(NestedComparisons.canonical(call.value(position)));
  }

  private static String compare(Invocation call, String symbol) {
    if (call.type(0).isFloating()) {
      return floating(call, symbol);
    }
    if (call.type(0).is(Kind.UUID) && !isEquality(symbol)) {
      return "(%s %s %s)"
          .formatted(
              call.cast("$0", Type.UUID, Type.VARBINARY),
              symbol,
              call.cast("$1", Type.UUID, Type.VARBINARY));
    }
    return uncast(call, 0, symbol)
        .or(() -> uncast(call, 1, symbol))
        .orElseGet(() -> "(" + operand(call, 0) + " " + symbol + " " + operand(call, 1) + ")");
  }

  /** DuckDB would read {@code x + 1 > 5} as {@code x > 4}, and so miss an overflow. */
  private static String operand(Invocation call, int position) {
    boolean rewritten =
        call.type(position).isIntegral()
            && hasConstantTerm(call.argument(position))
            && Exprs.symbols(call.argument(position == 0 ? 1 : 0)).isEmpty();
    return rewritten ? "(+ $" + position + ")" : "$" + position;
  }

  private static boolean hasConstantTerm(Expr expr) {
    return expr instanceof Call call
        && switch (call.function()) {
          case Operators.CAST -> hasConstantTerm(call.arguments().get(0));
          case Operators.ADD, Operators.SUBTRACT, Operators.MULTIPLY ->
              call.arguments().stream().filter(term -> Exprs.symbols(term).isEmpty()).count() == 1;
          default -> false;
        };
  }

  /** To DuckDB NaN is the greatest number, and to Presto it is unordered and equal to nothing. */
  private static String floating(Invocation call, String symbol) {
    int greater = symbol.startsWith("<") ? 1 : 0;
    String plain = "$0 " + symbol + " $1";
    if (isNumber(call, greater) || (isEquality(symbol) && isNumber(call, 1 - greater))) {
      return "(" + plain + ")";
    }
    if (symbol.equals("<>")) {
      return "(" + plain + " OR (isnan($0) AND $1 IS NOT NULL))";
    }
    return isNumber(call, 1 - greater)
        ? "(%s AND $%d <= %s)".formatted(plain, greater, SqlText.cast("'Infinity'", call.type(0)))
        : "(%s AND (NOT isnan($%d) OR $%d IS NULL))".formatted(plain, greater, 1 - greater);
  }

  private static boolean isNumber(Invocation call, int position) {
    return call.literal(position).filter(text -> !text.equals("NaN")).isPresent();
  }

  /** Compares a column in its own type, when it was widened to meet a constant that fits it. */
  private static Optional<String> uncast(Invocation call, int position, String symbol) {
    if (!(call.argument(position) instanceof Call cast
        && cast.function().equals(Operators.CAST)
        && cast.arguments().get(0) instanceof Symbol column
        && column.type().is(Kind.DECIMAL)
        && Coercions.canCoerce(column.type(), cast.type()))) {
      return Optional.empty();
    }
    Type type = column.type();
    return Constants.exactNumber(call.argument(1 - position))
        .filter(value -> value.stripTrailingZeros().scale() <= type.scale())
        .map(value -> value.setScale(type.scale(), RoundingMode.UNNECESSARY))
        .filter(value -> value.precision() <= type.precision())
        .map(value -> SqlText.literal(new Literal(type, value.toPlainString())))
        .map(
            constant ->
                (position == 0 ? "(%1$s %2$s %3$s)" : "(%3$s %2$s %1$s)")
                    .formatted(call.print(column), symbol, constant));
  }
}
