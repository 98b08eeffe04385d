package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;

/** Casts among booleans and numbers. */
final class NumberCasts extends Chapter {
  /** A double tells apart all decimals of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int REAL_DIGITS = 7;

  NumberCasts() {
    super("Conversion");
    cast(
        "(unknown) -> T",
        call -> FunctionTable.mayFail(call.argument(0)) ? "CAST($0 AS \"NULL\")" : "NULL");
    cast("(decimal) -> T:floating", NumberCasts::decimalToFloating);
    cast("(T) -> U", "$0").when(types -> isPlain(types.get(0), types.get(1)));
    cast("(T) -> boolean", "$0 <> 0").when(types -> types.get(0).isNumeric());
    cast(
        "(boolean) -> decimal",
        call -> checked(call, "CAST($0 AS TINYINT)", ErrorCode.INVALID_CAST_ARGUMENT));
    cast(
        "(T:integral) -> U:integral",
        call -> checked(call, "$0", ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE));
    cast("(T:integral) -> decimal", call -> checked(call, "$0", ErrorCode.INVALID_CAST_ARGUMENT));
    cast("(decimal) -> T:integral", call -> checked(call, "$0", ErrorCode.INVALID_CAST_ARGUMENT));
    cast(
        "(decimal) -> decimal",
        call -> checked(call, rescaled(call), ErrorCode.INVALID_CAST_ARGUMENT));
    cast(
        "(double) -> real",
        "coalesce(TRY_CAST($0 AS FLOAT), CAST($0 * CAST('Infinity' AS DOUBLE) AS FLOAT))");
    cast("(double) -> bigint", call -> checked(call, "round($0)", ErrorCode.INVALID_CAST_ARGUMENT));
    cast(
        "(real) -> bigint",
        "CASE WHEN isnan($0) THEN 0 WHEN $0 >= 9223372036854775807 THEN 9223372036854775807"
            + " WHEN $0 <= -9223372036854775807 THEN -9223372036854775807 - 1 ELSE CAST(round($0) AS BIGINT) END");
    cast(
        "(T:floating) -> U:integral",
        call ->
            checked(
                call,
                "CASE WHEN isnan($0) THEN 0 ELSE round($0) END",
                ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE));
    cast("(double) -> decimal", NumberCasts::doubleToDecimal);
    cast("(real) -> decimal", call -> TextCasts.toDecimal(call, "java_real_text($0)"));
  }

  /** The attempt, or an error if it gives NULL for a value. */
  static String orFail(Invocation call, String attempts, ErrorCode code) {
    String message = "'Cannot cast ''' || CAST($0 AS VARCHAR) || ''' to " + call.resultType() + "'";
    return "coalesce("
        + attempts
        + ", CASE WHEN $0 IS NOT NULL THEN "
        + call.failCast(code, message)
        + " END)";
  }

  static String attempt(String value, Type type) {
    return "TRY_CAST(" + value + " AS " + SqlText.type(type) + ")";
  }

  /** Whether DuckDB's own cast is Presto's and cannot fail. */
  private static boolean isPlain(Type from, Type to) {
    if (from.is(Kind.BOOLEAN)) {
      return to.isIntegral() || to.isFloating();
    }
    return from.isNumeric()
        && Coercions.canCoerce(from, to)
        && (!to.is(Kind.DECIMAL) || holds(to, from));
  }

  private static boolean holds(Type decimal, Type number) {
    Type exact = Coercions.widen(number, Kind.DECIMAL).orElseThrow();
    return exact.precision() - exact.scale() <= decimal.precision() - decimal.scale();
  }

  private static String checked(Invocation call, String value, ErrorCode code) {
    return orFail(call, attempt(value, call.resultType()), code);
  }

  /** Presto divides a short decimal's digits by a power of ten, and parses a long one's text. */
  private static String decimalToFloating(Invocation call) {
    Type from = call.type(0);
    Type to = call.resultType();
    int exactDigits = to.is(Kind.REAL) ? REAL_DIGITS : DOUBLE_DIGITS;
    if (from.precision() <= exactDigits) {
      return "$0";
    }
    String text = "CAST($0 AS VARCHAR)";
    String careful =
        from.precision() > DecimalArithmetic.NARROW_DIGITS
            ? SqlText.cast(text, to)
            : SqlText.cast(DecimalArithmetic.unscaled("$0", from), to)
                + " / "
                + SqlText.literal(new Literal(to, "1e" + from.scale()));
    return from.scale() > exactDigits
        ? careful
        : "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(
                DecimalArithmetic.fits("$0", Type.decimal(exactDigits, from.scale())),
                SqlText.cast("$0", to),
                careful);
  }

  /** Rounds first, because DuckDB's cast misses an overflow that rounding causes. */
  private static String rescaled(Invocation call) {
    Type from = call.type(0);
    int scale = call.resultType().scale();
    return scale < from.scale() ? SqlText.cast("$0", Type.decimal(from.precision(), scale)) : "$0";
  }

  /** Presto rounds a double's shortest text. DuckDB's cast is that, if it casts back unchanged. */
  private static String doubleToDecimal(Invocation call) {
    Type type = call.resultType();
    String quick = attempt("$0", type);
    return "CASE WHEN abs($0) < 1e%d AND CAST(%s AS DOUBLE) = $0 THEN %2$s ELSE %s END"
        .formatted(
            DOUBLE_DIGITS - type.scale(), quick, TextCasts.toDecimal(call, "java_double_text($0)"));
  }
}
