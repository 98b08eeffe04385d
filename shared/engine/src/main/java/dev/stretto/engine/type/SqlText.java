package dev.stretto.engine.type;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Type;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Spells names, types and constants in DuckDB's SQL. */
public final class SqlText {
  private SqlText() {}

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The result never holds a NUL character, which would end the statement. */
  public static String string(String text) {
    String quoted = '\'' + text.replace("'", "''") + '\'';
    return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  public static String cast(String sql, Type type) {
    return "CAST(" + sql + " AS " + type(type) + ")";
  }

  /** The name of a row's field in its STRUCT. Presto's own names may be missing or repeat. */
  public static String field(int index) {
    return "f" + index;
  }

  /**
   * The DuckDB type that holds a Presto type. A char has no trailing spaces, json is its canonical
   * text, a uuid its lower-case text, addresses are as {@link IpAddresses} says, and intervals are
   * counts of months and of milliseconds. Times and timestamps are whole milliseconds; those with a
   * zone are as {@link Zoned} says.
   */
  public static String type(Type type) {
    return switch (type.kind()) {
      case UNKNOWN -> "BOOLEAN";
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DOUBLE, DATE, TIME, TIMESTAMP ->
          type.kind().name();
      case REAL -> "FLOAT";
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case CHAR, VARCHAR, JSON, UUID -> "VARCHAR";
      case VARBINARY, IPADDRESS, IPPREFIX, HYPERLOGLOG -> "BLOB";
      case TIME_WITH_TIME_ZONE, TIMESTAMP_WITH_TIME_ZONE -> "INTERVAL";
      case INTERVAL_YEAR_TO_MONTH -> "INTEGER";
      case INTERVAL_DAY_TO_SECOND -> "BIGINT";
      case ARRAY -> type(type.element()) + "[]";
      case MAP -> "MAP(" + type(type.key()) + ", " + type(type.value()) + ")";
      case ROW ->
          IntStream.range(0, type.fields().size())
              .mapToObj(i -> field(i) + " " + type(type.fields().get(i).type()))
              .collect(Collectors.joining(", ", "STRUCT(", ")"));
    };
  }

  /** A constant with exactly its type's DuckDB type. */
  public static String literal(Literal literal) {
    String text = literal.text();
    Type type = literal.type();
    if (text == null) {
      return cast("NULL", type);
    }
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.parseBoolean(text) ? "true" : "false";
      case INTEGER ->
          text.startsWith("-") ? cast(string(text), type) : Integer.valueOf(text).toString();
      case VARCHAR, JSON, UUID -> string(text);
      case CHAR -> string(withoutPadding(text));
      case VARBINARY -> "unhex(" + string(text) + ")";
      case DATE, TIMESTAMP -> cast(string(text.startsWith("+") ? text.substring(1) : text), type);
      case TIME_WITH_TIME_ZONE -> zoned("1970-01-01 " + text);
      case TIMESTAMP_WITH_TIME_ZONE -> zoned(text);
      default -> cast(string(text), type);
    };
  }

  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static String zoned(String text) {
    String[] parts = text.split(" ", 3);
    ZoneId zone = ZoneId.of(parts[2]);
    long millis =
        LocalDate.parse(parts[0])
            .atTime(LocalTime.parse(parts[1]))
            .atZone(zone)
            .toInstant()
            .toEpochMilli();
    if (Math.abs(millis) >= Zoned.MILLIS_LIMIT) {
      throw new StrettoException(ErrorCode.INVALID_FUNCTION_ARGUMENT, Zoned.OUT_OF_RANGE);
    }
    return Zoned.of(Long.toString(millis), zone);
  }
}
