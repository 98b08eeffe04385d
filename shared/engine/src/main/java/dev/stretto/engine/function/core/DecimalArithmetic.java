package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Declaration;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;

/**
 * Operators on decimals, with Presto's result types. DuckDB keeps operands of up to 18 digits in 64
 * bits even if the result may need more, and divides decimals as doubles.
 */
final class DecimalArithmetic extends Chapter {
  static final int NARROW_DIGITS = Coercions.SHORT_DECIMAL_DIGITS;
  private static final int MAX_DIGITS = Coercions.MAX_DECIMAL_DIGITS;

  /** A sum is taken to have at most this many digits more than its terms. */
  private static final int COUNT_DIGITS = 14;

  DecimalArithmetic() {
    super("Arithmetic");
    declare(Operators.ADD, DecimalArithmetic::sumType, call -> additive(call, "+"));
    declare(Operators.SUBTRACT, DecimalArithmetic::sumType, call -> additive(call, "-"));
    declare(Operators.MULTIPLY, DecimalArithmetic::productType, DecimalArithmetic::product);
    scalar(
            "$divide(decimal, decimal) -> decimal",
            call -> Arithmetic.unlessByZero(call, quotient(call)))
        .returning(DecimalArithmetic::quotientType);
    scalar(
            "$modulus(decimal, decimal) -> decimal",
            call -> Arithmetic.unlessByZero(call, remainder(call)))
        .returning(DecimalArithmetic::remainderType);
    scalar("$negate(decimal(p,s)) -> decimal(p,s)", "(- $0)").exact().neverFails();
    scalar("$decimal_average(decimal(p,s), bigint) -> decimal(p,s)", DecimalArithmetic::average)
        .neverFails();
    java(
        "java_decimal_divide(varchar, varchar, bigint) -> varchar",
        a ->
            new BigDecimal(a.text(0))
                .divide(new BigDecimal(a.text(1)), (int) a.bigint(2), RoundingMode.HALF_UP)
                .toPlainString());
    java(
        "java_decimal_remainder(varchar, varchar) -> varchar",
        a -> new BigDecimal(a.text(0)).remainder(new BigDecimal(a.text(1))).toPlainString());
  }

  /** Only a result whose precision was capped can overflow. */
  private void declare(String operator, Function<List<Type>, Type> result, Declaration.Body body) {
    String header = operator + "(decimal, decimal) -> decimal";
    scalar(header, body)
        .returning(result)
        .when(types -> result.apply(types).precision() < MAX_DIGITS)
        .neverFails();
    scalar(header, body).returning(result);
  }

  private static int whole(Type type) {
    return type.precision() - type.scale();
  }

  private static int maxScale(List<Type> types) {
    return Math.max(types.get(0).scale(), types.get(1).scale());
  }

  private static Type capped(int precision, int scale) {
    if (scale > MAX_DIGITS) {
      throw new StrettoException(
          ErrorCode.INVALID_FUNCTION_ARGUMENT, "DECIMAL scale must be in range [0, precision]");
    }
    return Type.decimal(Math.min(MAX_DIGITS, precision), scale);
  }

  private static Type sumType(List<Type> types) {
    return capped(
        Math.max(whole(types.get(0)), whole(types.get(1))) + maxScale(types) + 1, maxScale(types));
  }

  private static Type productType(List<Type> types) {
    return capped(
        types.get(0).precision() + types.get(1).precision(),
        types.get(0).scale() + types.get(1).scale());
  }

  private static Type quotientType(List<Type> types) {
    return capped(whole(types.get(0)) + types.get(1).scale() + maxScale(types), maxScale(types));
  }

  private static Type remainderType(List<Type> types) {
    return capped(
        Math.min(whole(types.get(0)), whole(types.get(1))) + maxScale(types), maxScale(types));
  }

  private static boolean outgrowsNarrow(Invocation call) {
    return call.resultType().precision() > NARROW_DIGITS
        && Math.max(call.type(0).precision(), call.type(1).precision()) <= NARROW_DIGITS;
  }

  private static String additive(Invocation call, String symbol) {
    Type result = call.resultType();
    return outgrowsNarrow(call)
        ? SqlText.cast("$0", result) + symbol + SqlText.cast("$1", result)
        : "$0 " + symbol + " $1";
  }

  private static String product(Invocation call) {
    return outgrowsNarrow(call)
        ? SqlText.cast("$0", Type.decimal(NARROW_DIGITS + 1, call.type(0).scale())) + " * $1"
        : "$0 * $1";
  }

  private static String quotient(Invocation call) {
    Type dividend = call.type(0);
    Type divisor = call.type(1);
    Type result = call.resultType();
    int shift = result.scale() - dividend.scale() + divisor.scale();
    if (shift >= MAX_DIGITS) {
      return "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN "
          + fail(ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE, "Decimal overflow")
          + " END";
    }
    String general = quotient("$0", dividend, "$1", divisor, result);
    int dividendDigits = NARROW_DIGITS - Math.max(shift, dividend.scale());
    int divisorDigits = NARROW_DIGITS - divisor.scale();
    if ((dividend.precision() <= dividendDigits && divisor.precision() <= divisorDigits)
        || dividendDigits <= dividend.scale()
        || divisorDigits <= divisor.scale()) {
      return general;
    }
    // Sums have wide types but mostly small values, and 64 bits divide many times faster.
    Type top = Type.decimal(Math.min(dividend.precision(), dividendDigits), dividend.scale());
    Type bottom = Type.decimal(Math.min(divisor.precision(), divisorDigits), divisor.scale());
    return "CASE WHEN %s AND %s THEN %s ELSE %s END"
        .formatted(
            fits("$0", top),
            fits("$1", bottom),
            SqlText.cast(
                quotient(SqlText.cast("$0", top), top, SqlText.cast("$1", bottom), bottom, result),
                result),
            SqlText.cast(general, result));
  }

  static String fits(String value, Type type) {
    String most =
        BigDecimal.TEN
            .pow(type.precision())
            .subtract(BigDecimal.ONE)
            .movePointLeft(type.scale())
            .toPlainString();
    return "abs(" + value + ") <= " + SqlText.literal(new Literal(type, most));
  }

  private static String quotient(
      String top, Type dividend, String bottom, Type divisor, Type result) {
    int shift = result.scale() - dividend.scale() + divisor.scale();
    if (dividend.precision() + shift > MAX_DIGITS) {
      return SqlText.cast(
          "java_decimal_divide(CAST(%s AS VARCHAR), CAST(%s AS VARCHAR), %d)"
              .formatted(top, bottom, result.scale()),
          result);
    }
    String integer =
        Math.max(dividend.precision() + shift, divisor.precision()) <= NARROW_DIGITS
            ? "BIGINT"
            : "HUGEINT";
    String numerator =
        "CAST(" + unscaled(top, dividend) + " AS " + integer + ") * " + powerOfTen(shift);
    return rounded(numerator, "CAST(" + unscaled(bottom, divisor) + " AS " + integer + ")", result);
  }

  private static String average(Invocation call) {
    Type result = call.resultType();
    int scale = result.scale();
    String general =
        rounded(unscaled("$0", capped(result.precision() + COUNT_DIGITS, scale)), "$1", result);
    if (NARROW_DIGITS - scale <= scale) {
      return general;
    }
    // Most sums are small, and DuckDB takes twenty times as long over a wide one.
    Type narrow = Type.decimal(NARROW_DIGITS - scale, scale);
    return "CASE WHEN %s THEN %s ELSE %s END"
        .formatted(
            fits("$0", narrow),
            rounded(unscaled(SqlText.cast("$0", narrow), narrow), "$1", result),
            general);
  }

  /** Divides unscaled integers, rounding halves away from zero. The dividend is {@code $0}. */
  private static String rounded(String numerator, String denominator, Type result) {
    String digits = "(%s + sign($0) * (abs(%s) // 2)) // %2$s".formatted(numerator, denominator);
    String unit = BigDecimal.ONE.movePointLeft(result.scale()).toPlainString();
    return SqlText.cast(digits, Type.decimal(result.precision(), 0))
        + (result.scale() == 0
            ? ""
            : " * "
                + SqlText.literal(new Literal(Type.decimal(result.scale(), result.scale()), unit)));
  }

  static String unscaled(String value, Type type) {
    int digits = type.precision() + type.scale();
    if (digits > MAX_DIGITS) {
      return "CAST(replace(CAST(" + value + " AS VARCHAR), '.', '') AS HUGEINT)";
    }
    String scaled =
        SqlText.cast(value, Type.decimal(digits, type.scale()))
            + " * "
            + SqlText.cast(powerOfTen(type.scale()), Type.decimal(type.scale() + 1, 0));
    return "CAST(" + scaled + (digits <= NARROW_DIGITS ? " AS BIGINT)" : " AS HUGEINT)");
  }

  private static String powerOfTen(int exponent) {
    return "1" + "0".repeat(exponent);
  }

  private static String remainder(Invocation call) {
    return Math.max(whole(call.type(0)), whole(call.type(1))) + call.resultType().scale()
            <= MAX_DIGITS
        ? "$0 % $1"
        : "java_decimal_remainder(CAST($0 AS VARCHAR), CAST($1 AS VARCHAR))";
  }
}
