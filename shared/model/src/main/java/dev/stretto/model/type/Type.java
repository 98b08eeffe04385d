package dev.stretto.model.type;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Presto type.
 *
 * @param precision a decimal's digits, or the length of a char or varchar
 * @param fields an array's element, a map's key and value, or a row's fields
 */
public record Type(Kind kind, int precision, int scale, List<Field> fields) {
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  /** The type of a bare NULL. */
  public static final Type UNKNOWN = of(Kind.UNKNOWN);

  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type TINYINT = of(Kind.TINYINT);
  public static final Type SMALLINT = of(Kind.SMALLINT);
  public static final Type INTEGER = of(Kind.INTEGER);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type REAL = of(Kind.REAL);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type VARCHAR = varchar(UNBOUNDED);
  public static final Type VARBINARY = of(Kind.VARBINARY);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIME = of(Kind.TIME);
  public static final Type TIME_WITH_TIME_ZONE = of(Kind.TIME_WITH_TIME_ZONE);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  public static final Type TIMESTAMP_WITH_TIME_ZONE = of(Kind.TIMESTAMP_WITH_TIME_ZONE);
  public static final Type INTERVAL_YEAR_TO_MONTH = of(Kind.INTERVAL_YEAR_TO_MONTH);
  public static final Type INTERVAL_DAY_TO_SECOND = of(Kind.INTERVAL_DAY_TO_SECOND);
  public static final Type JSON = of(Kind.JSON);
  public static final Type UUID = of(Kind.UUID);

  public enum Kind {
    UNKNOWN,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    REAL,
    DOUBLE,
    DECIMAL,
    CHAR,
    VARCHAR,
    VARBINARY,
    DATE,
    TIME,
    TIME_WITH_TIME_ZONE,
    TIMESTAMP,
    TIMESTAMP_WITH_TIME_ZONE,
    INTERVAL_YEAR_TO_MONTH,
    INTERVAL_DAY_TO_SECOND,
    JSON,
    UUID,
    IPADDRESS,
    IPPREFIX,
    HYPERLOGLOG,
    ARRAY,
    MAP,
    ROW;

    public String sqlName() {
      return this == HYPERLOGLOG
          ? "HyperLogLog"
          : name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  public record Field(@Nullable String name, Type type) {
    /** What stands before the type: the quoted name and a space, if there is a name. */
    public String label() {
      return name == null ? "" : '"' + name.replace("\"", "\"\"") + "\" ";
    }

    @Override
    public String toString() {
      return label() + type;
    }
  }

  public static Type of(Kind kind) {
    return new Type(kind, 0, 0, List.of());
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of());
  }

  public static Type varchar(int length) {
    return new Type(Kind.VARCHAR, length, 0, List.of());
  }

  public static Type fixedChar(int length) {
    return new Type(Kind.CHAR, length, 0, List.of());
  }

  public static Type array(Type element) {
    return new Type(Kind.ARRAY, 0, 0, List.of(new Field(null, element)));
  }

  public static Type map(Type key, Type value) {
    return new Type(Kind.MAP, 0, 0, List.of(new Field(null, key), new Field(null, value)));
  }

  public static Type row(List<Field> fields) {
    return new Type(Kind.ROW, 0, 0, List.copyOf(fields));
  }

  public Type element() {
    return fields.get(0).type();
  }

  public Type key() {
    return fields.get(0).type();
  }

  public Type value() {
    return fields.get(1).type();
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  public boolean isIntegral() {
    return is(Kind.TINYINT) || is(Kind.SMALLINT) || is(Kind.INTEGER) || is(Kind.BIGINT);
  }

  public boolean isFloating() {
    return is(Kind.REAL) || is(Kind.DOUBLE);
  }

  public boolean isNumeric() {
    return isIntegral() || isFloating() || is(Kind.DECIMAL);
  }

  public boolean isText() {
    return is(Kind.VARCHAR) || is(Kind.CHAR);
  }

  /** The type as Presto writes it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case CHAR, VARCHAR ->
          precision == UNBOUNDED ? kind.sqlName() : kind.sqlName() + "(" + precision + ")";
      case ARRAY, MAP, ROW ->
          fields.stream()
              .map(Field::toString)
              .collect(Collectors.joining(",", kind.sqlName() + "(", ")"));
      default -> kind.sqlName();
    };
  }
}
