package dev.stretto.planner.optimizer;

import dev.stretto.catalog.DomainFilter;
import dev.stretto.engine.function.Constants;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Pattern;

/** Computes with literals where the answer is exact and certain. The rest is left to the engine. */
final class Folding {
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int DIGITS_EXACT_IN_DOUBLE = 15;
  private static final String MIDNIGHT = " 00:00:00.000";
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private Folding() {}

  /** Whether every value of the first type is exactly a value of the second. */
  static boolean widens(Type from, Type to) {
    if (Constants.isExact(from) && to.is(Type.Kind.DECIMAL)) {
      return to.scale() >= from.scale() && wholeDigits(to) >= wholeDigits(from);
    }
    if (from.isIntegral() && (to.isIntegral() || to.is(Type.Kind.DOUBLE))) {
      return wholeDigits(to) >= wholeDigits(from);
    }
    return (from.is(Type.Kind.VARCHAR)
            && to.is(Type.Kind.VARCHAR)
            && to.precision() >= from.precision())
        || (from.is(Type.Kind.DATE) && to.is(Type.Kind.TIMESTAMP));
  }

  private static int wholeDigits(Type type) {
    return switch (type.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case DOUBLE -> DIGITS_EXACT_IN_DOUBLE;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }

  /** The same value in another type, if it has one there. */
  static Optional<Literal> convert(Literal literal, Type to) {
    String text = literal.text();
    Type from = literal.type();
    if (text == null) {
      return Optional.of(new Literal(to, null));
    }
    if (Constants.isExact(from) && to.is(Type.Kind.DOUBLE)) {
      BigDecimal value = new BigDecimal(text);
      return when(
          value.precision() <= DIGITS_EXACT_IN_DOUBLE && value.scale() <= DIGITS_EXACT_IN_DOUBLE,
          to,
          Double.toString(value.doubleValue()));
    }
    if (Constants.isExact(from) && Constants.isExact(to)) {
      return exact(new BigDecimal(text), to);
    }
    if (from.is(Type.Kind.DOUBLE) && to.isIntegral()) {
      double value = Double.parseDouble(text);
      return Double.isFinite(value) ? exact(new BigDecimal(value), to) : Optional.empty();
    }
    if (from.is(Type.Kind.VARCHAR) && to.is(Type.Kind.VARCHAR)) {
      return when(text.codePointCount(0, text.length()) <= to.precision(), to, text);
    }
    if (from.is(Type.Kind.DATE) && to.is(Type.Kind.TIMESTAMP)) {
      return when(isDate(text), to, text + MIDNIGHT);
    }
    if (to.is(Type.Kind.DATE) && (from.is(Type.Kind.VARCHAR) || from.is(Type.Kind.TIMESTAMP))) {
      String day =
          from.is(Type.Kind.TIMESTAMP)
              ? text.replace(MIDNIGHT, "")
              : text.replaceAll("-(\\d)(?=-|\\z)", "-0$1");
      return when(isDate(day), to, day);
    }
    return Optional.empty();
  }

  private static boolean isDate(String text) {
    return ISO_DATE.matcher(text).matches()
        && !text.startsWith("0000")
        && DomainFilter.point(new Literal(Type.DATE, text)) != null;
  }

  private static Optional<Literal> when(boolean possible, Type type, String text) {
    return possible ? Optional.of(new Literal(type, text)) : Optional.empty();
  }

  private static Optional<Literal> exact(BigDecimal value, Type type) {
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.DOWN);
    int bits = scaled.unscaledValue().bitLength();
    boolean fits =
        switch (type.kind()) {
          case TINYINT -> bits < Byte.SIZE;
          case SMALLINT -> bits < Short.SIZE;
          case INTEGER -> bits < Integer.SIZE;
          case BIGINT -> bits < Long.SIZE;
          default -> scaled.precision() <= type.precision();
        };
    return when(fits && scaled.compareTo(value) == 0, type, scaled.toPlainString());
  }

  /** The next whole number or day in a direction; for other types the literal itself. */
  static Literal neighbour(Literal literal, int direction) {
    Type type = literal.type();
    Literal step =
        type.is(Type.Kind.DATE)
            ? new Literal(Type.INTERVAL_DAY_TO_SECOND, Long.toString(direction * MILLIS_PER_DAY))
            : new Literal(Type.BIGINT, Integer.toString(direction));
    return type.isIntegral() || type.is(Type.Kind.DATE)
        ? calculate(Operators.ADD, literal, step, type).orElse(literal)
        : literal;
  }

  /** Adds, subtracts or multiplies. */
  static Optional<Literal> calculate(String operator, Literal first, Literal second, Type result) {
    String left = first.text();
    String right = second.text();
    if (left == null || right == null) {
      return Optional.of(new Literal(result, null));
    }
    boolean multiplies = operator.equals(Operators.MULTIPLY);
    int sign = operator.equals(Operators.SUBTRACT) ? -1 : 1;
    if (Constants.isExact(first.type())
        && Constants.isExact(second.type())
        && Constants.isExact(result)) {
      BigDecimal operand = new BigDecimal(right).multiply(BigDecimal.valueOf(sign));
      return exact(
          multiplies ? new BigDecimal(left).multiply(operand) : new BigDecimal(left).add(operand),
          result);
    }
    if (first.type().is(Type.Kind.DOUBLE) && second.type().is(Type.Kind.DOUBLE)) {
      double operand = Double.parseDouble(right) * sign;
      double value =
          multiplies ? Double.parseDouble(left) * operand : Double.parseDouble(left) + operand;
      return when(Double.isFinite(value), result, Double.toString(value));
    }
    if (first.type().is(Type.Kind.DATE) && result.is(Type.Kind.DATE) && isDate(left)) {
      return shift(LocalDate.parse(left), second.type(), right, sign);
    }
    return Optional.empty();
  }

  private static Optional<Literal> shift(LocalDate date, Type interval, String amount, int sign) {
    boolean months = interval.is(Type.Kind.INTERVAL_YEAR_TO_MONTH);
    if (!months
        && !(interval.is(Type.Kind.INTERVAL_DAY_TO_SECOND)
            && Long.parseLong(amount) % MILLIS_PER_DAY == 0)) {
      return Optional.empty();
    }
    long count = Long.parseLong(amount) * sign;
    try {
      String shifted =
          (months ? date.plusMonths(count) : date.plusDays(count / MILLIS_PER_DAY)).toString();
      return when(isDate(shifted), Type.DATE, shifted);
    } catch (DateTimeException outOfRange) {
      return Optional.empty();
    }
  }
}
