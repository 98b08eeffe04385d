package dev.stretto.catalog;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Tests a scan's constraint against what is known of some rows. When in doubt, they may match. */
public final class Domains {
  private Domains() {}

  /**
   * A literal as a point on its type's line, if it has one: a number, a day or a microsecond.
   * Floating-point values have none, since stored ranges leave NaN out.
   */
  public static @Nullable BigDecimal position(Literal literal) {
    String text = literal.text();
    if (text == null) {
      return null;
    }
    try {
      return switch (literal.type().kind()) {
        case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> new BigDecimal(text);
        case BOOLEAN -> Boolean.parseBoolean(text) ? BigDecimal.ONE : BigDecimal.ZERO;
        case DATE -> BigDecimal.valueOf(LocalDate.parse(text).toEpochDay());
        case TIMESTAMP -> micros(LocalDateTime.parse(text.replace(' ', 'T')));
        default -> null;
      };
    } catch (NumberFormatException | DateTimeParseException unusual) {
      return null;
    }
  }

  private static BigDecimal micros(LocalDateTime time) {
    return BigDecimal.valueOf(time.toEpochSecond(java.time.ZoneOffset.UTC))
        .movePointRight(6)
        .add(BigDecimal.valueOf(time.getNano() / 1000));
  }

  /** Whether a value from {@code low} to {@code high} may matter. */
  public static boolean overlaps(Domain domain, BigDecimal low, BigDecimal high) {
    return overlaps(domain, low, high, Domains::position, Comparator.naturalOrder());
  }

  /** As above for text in UTF-8, whose bytes sort as the engine sorts it. */
  public static boolean overlaps(Domain domain, byte[] low, byte[] high) {
    return overlaps(domain, low, high, Domains::utf8, Arrays::compareUnsigned);
  }

  private static byte @Nullable [] utf8(Literal literal) {
    String text = literal.text();
    return text != null && literal.type().is(Type.Kind.VARCHAR)
        ? text.getBytes(StandardCharsets.UTF_8)
        : null;
  }

  private static <T> boolean overlaps(
      Domain domain, T low, T high, Reading<T> reading, Comparator<T> order) {
    T from = domain.low() == null ? null : reading.of(domain.low());
    T to = domain.high() == null ? null : reading.of(domain.high());
    if ((from != null && order.compare(from, high) > 0)
        || (to != null && order.compare(to, low) < 0)) {
      return false;
    }
    if (domain.values() == null) {
      return true;
    }
    for (Literal literal : domain.values()) {
      T value = reading.of(literal);
      if (value == null || (order.compare(value, low) >= 0 && order.compare(value, high) <= 0)) {
        return true;
      }
    }
    return false;
  }

  /** Whether exactly this value may matter. */
  public static boolean allows(Domain domain, Literal value) {
    if (value.text() == null) {
      return domain.nullAllowed();
    }
    byte[] text = utf8(value);
    if (text != null) {
      return overlaps(domain, text, text);
    }
    BigDecimal point = position(value);
    return point == null || overlaps(domain, point, point);
  }

  private interface Reading<T> {
    @Nullable T of(Literal literal);
  }
}
