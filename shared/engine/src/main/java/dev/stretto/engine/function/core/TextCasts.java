package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Casts to and from text. DuckDB's own accept more spellings than Presto's, and print others. */
final class TextCasts extends Chapter {
  /** No decimal has a digit this far from its point, and scaling by more would be slow. */
  private static final int MAX_EXPONENT = 100;

  TextCasts() {
    super("Conversion");
    cast("(varchar) -> varchar", call -> truncated(call, "$0")).exact().neverFails();
    cast("(varchar) -> char", call -> "rtrim(" + truncated(call, "$0") + ", ' ')");
    cast("(char) -> char", call -> fits(call) ? "$0" : "rtrim(" + truncated(call, "$0") + ", ' ')")
        .exact();
    cast(
            "(char) -> varchar",
            call ->
                "rpad($0, "
                    + Math.min(call.type(0).precision(), call.resultType().precision())
                    + ", ' ')")
        .neverFails();
    cast("(T:boolean|integral) -> varchar", "$0").neverFails();
    cast(
        "(decimal) -> varchar",
        call ->
            call.type(0).precision() > call.type(0).scale()
                ? "$0"
                : "replace(CAST($0 AS VARCHAR), '.', '0.')");
    cast("(real) -> varchar", "java_real_text($0)");
    cast("(double) -> varchar", "java_double_text($0)");
    cast(
        "(varchar) -> boolean",
        call ->
            parsed(
                call,
                "CASE WHEN lower($0) IN ('true', 't', '1') THEN true WHEN lower($0) IN ('false', 'f', '0') THEN false END"));
    cast(
        "(varchar) -> T:integral",
        call ->
            parsed(
                call,
                spelled(call, " *[+-]?\\d+ *")
                    + ", "
                    + NumberCasts.attempt(
                        "CASE WHEN regexp_matches($0, '[^ -~]') THEN java_parse_integer($0) END",
                        call.resultType())));
    cast(
        "(varchar) -> T:floating",
        call ->
            parsed(
                call,
                spelled(call, "-?\\d{1,30}(\\.\\d+)?")
                    + ", java_parse_"
                    + call.resultType()
                    + "($0)"));
    cast("(varchar) -> decimal", call -> toDecimal(call, "$0"));
    java("java_real_text(real) -> varchar", a -> Float.toString((float) a.number(0)));
    java("java_double_text(double) -> varchar", a -> Double.toString(a.number(0)));
    java("java_parse_integer(varchar) -> bigint", a -> parse(a.text(0).trim(), Long::valueOf));
    java("java_parse_real(varchar) -> real", a -> parse(a.text(0), Float::valueOf));
    java("java_parse_double(varchar) -> double", a -> parse(a.text(0), Double::valueOf));
    java(
        "java_parse_decimal(varchar, bigint, bigint) -> varchar",
        a -> rescale(parse(a.text(0), BigDecimal::new), a.bigint(1), (int) a.bigint(2)));
  }

  static String toDecimal(Invocation call, String text) {
    Type type = call.resultType();
    return parsed(
        call,
        SqlText.cast(
            "java_parse_decimal(%s, %d, %d)".formatted(text, type.precision(), type.scale()),
            type));
  }

  private static boolean fits(Invocation call) {
    return call.type(0).precision() <= call.resultType().precision();
  }

  private static String truncated(Invocation call, String text) {
    return fits(call) ? text : "substring(" + text + ", 1, " + call.resultType().precision() + ")";
  }

  private static String parsed(Invocation call, String attempts) {
    return NumberCasts.orFail(call, attempts, ErrorCode.INVALID_CAST_ARGUMENT);
  }

  private static String spelled(Invocation call, String pattern) {
    return NumberCasts.attempt(
        "CASE WHEN regexp_full_match($0, '" + pattern + "') THEN $0 END", call.resultType());
  }

  private static <T> @Nullable T parse(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static @Nullable String rescale(@Nullable BigDecimal value, long precision, int scale) {
    if (value == null) {
      return null;
    }
    long magnitude = (long) value.precision() - value.scale();
    if (value.signum() == 0 || magnitude < -MAX_EXPONENT) {
      return "0";
    }
    if (magnitude > MAX_EXPONENT) {
      return null;
    }
    BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
    return rounded.precision() <= precision ? rounded.toPlainString() : null;
  }
}
