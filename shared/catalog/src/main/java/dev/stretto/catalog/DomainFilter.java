package dev.stretto.catalog;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Type.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One column's constraint, ready to be tried on many ranges. When in doubt, rows may match. */
public final class DomainFilter {
  private final Line<BigDecimal> points;
  private final Line<byte[]> texts;
  private final boolean nullAllowed;
  private final boolean nanMayMatch;

  public DomainFilter(Domain domain) {
    points = Line.of(domain, DomainFilter::point, Comparator.naturalOrder());
    texts = Line.of(domain, DomainFilter::utf8, Arrays::compareUnsigned);
    nullAllowed = domain.nullAllowed();
    // Stored ranges leave NaN out, and the engine sorts it above every number.
    nanMayMatch =
        domain.low() != null
            && domain.low().type().isFloating()
            && points.to() == null
            && points.values() == null;
  }

  public boolean allowsNull() {
    return nullAllowed;
  }

  public boolean overlaps(Range range) {
    if (range instanceof Range.Texts text) {
      return texts.overlaps(text.low(), text.high());
    }
    Range.Points between = (Range.Points) range;
    return nanMayMatch || points.overlaps(between.low(), between.high());
  }

  public boolean allows(Literal value) {
    if (value.text() == null) {
      return nullAllowed;
    }
    byte[] text = utf8(value);
    BigDecimal point = point(value);
    return (text == null || texts.overlaps(text, text))
        && (point == null || points.overlaps(point, point));
  }

  /** A literal's place in a {@link Range.Points}, if it has one. */
  public static @Nullable BigDecimal point(Literal literal) {
    String text = literal.text();
    if (text == null) {
      return null;
    }
    try {
      return switch (literal.type().kind()) {
        case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> new BigDecimal(text);
        case REAL -> new BigDecimal(Float.parseFloat(text));
        case DOUBLE -> new BigDecimal(Double.parseDouble(text));
        case BOOLEAN -> Boolean.parseBoolean(text) ? BigDecimal.ONE : BigDecimal.ZERO;
        case DATE -> BigDecimal.valueOf(LocalDate.parse(text).toEpochDay());
        case TIMESTAMP ->
            BigDecimal.valueOf(
                LocalDateTime.parse(text.replace(' ', 'T'))
                    .toInstant(ZoneOffset.UTC)
                    .toEpochMilli());
        default -> null;
      };
    } catch (NumberFormatException | DateTimeParseException | ArithmeticException notFinite) {
      return null;
    }
  }

  static byte @Nullable [] utf8(Literal literal) {
    String text = literal.text();
    return text != null && literal.type().is(Kind.VARCHAR)
        ? text.getBytes(StandardCharsets.UTF_8)
        : null;
  }

  private interface Reading<T> {
    @Nullable T of(Literal literal);
  }

  /** As much of the domain as can be read as values of one kind. */
  private record Line<T>(
      @Nullable T from, @Nullable T to, @Nullable NavigableSet<T> values, Comparator<T> order) {
    static <T> Line<T> of(Domain domain, Reading<T> reading, Comparator<T> order) {
      return new Line<>(
          domain.low() == null ? null : reading.of(domain.low()),
          domain.high() == null ? null : reading.of(domain.high()),
          domain.values() == null ? null : sorted(domain.values(), reading, order),
          order);
    }

    private static <T> @Nullable NavigableSet<T> sorted(
        List<Literal> literals, Reading<T> reading, Comparator<T> order) {
      NavigableSet<T> values = new TreeSet<>(order);
      for (Literal literal : literals) {
        T value = reading.of(literal);
        if (value == null) {
          return null;
        }
        values.add(value);
      }
      return values;
    }

    boolean overlaps(T low, T high) {
      if ((from != null && order.compare(from, high) > 0)
          || (to != null && order.compare(to, low) < 0)) {
        return false;
      }
      T nearest = values == null ? low : values.ceiling(low);
      return nearest != null && order.compare(nearest, high) <= 0;
    }
  }
}
