package dev.stretto.engine.function.library.eval;

import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;

/** Java's format strings over SQL values. */
public final class Printf {
  private Printf() {}

  /** The values are a JSON array of pairs: a type's kind, and a value cast to varchar. */
  public static String format(String format, String values) {
    Object[] arguments =
        Arrays.stream(JsonText.argument(values, String[][].class))
            .map(pair -> pair[1] == null ? null : value(Type.Kind.valueOf(pair[0]), pair[1]))
            .toArray();
    return Arguments.checked(() -> String.format(Locale.US, format, arguments));
  }

  private static Object value(Type.Kind kind, String text) {
    return switch (kind) {
      case BOOLEAN -> Boolean.valueOf(text);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Long.valueOf(text);
      case REAL -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case DATE -> LocalDate.parse(text);
      case TIME -> LocalTime.parse(text);
      case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
      case TIMESTAMP_WITH_TIME_ZONE -> {
        String[] parts = text.split(" ", 3);
        yield LocalDateTime.parse(parts[0] + "T" + parts[1]).atZone(ZoneId.of(parts[2]));
      }
      default -> text;
    };
  }
}
