package dev.stretto.catalog.files.write;

import dev.stretto.catalog.files.format.Names;
import dev.stretto.catalog.files.format.Nested;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import java.util.stream.IntStream;

/** Turns the engine's values into those that other programs expect in Parquet. */
final class ParquetValues {
  private ParquetValues() {}

  /** Fails for a type that Parquet cannot hold. */
  static String encode(String sql, Type type) {
    return switch (type.kind()) {
      case TIMESTAMP -> "CAST(" + sql + " AS TIMESTAMP_MS)";
      case TIMESTAMP_WITH_TIME_ZONE -> "make_timestamptz(" + Zoned.millis(sql) + " * 1000)";
      case UUID -> "CAST(" + sql + " AS UUID)";
      case ARRAY -> Nested.array(sql, element -> encode(element, type.element()));
      case MAP ->
          Nested.map(sql, key -> encode(key, type.key()), value -> encode(value, type.value()));
      case ROW -> row(sql, type);
      case UNKNOWN,
          TIME_WITH_TIME_ZONE,
          INTERVAL_YEAR_TO_MONTH,
          INTERVAL_DAY_TO_SECOND,
          IPADDRESS,
          IPPREFIX,
          HYPERLOGLOG ->
          throw new StrettoException(
              ErrorCode.NOT_SUPPORTED,
              "Parquet has no type for " + type + ". Cast the column to another.");
      default -> sql;
    };
  }

  private static String row(String sql, Type type) {
    int fields = type.fields().size();
    if (IntStream.range(0, fields).mapToObj(i -> Names.field(type, i)).distinct().count()
        < fields) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED, "Cannot write " + type + ", in which a field's name repeats");
    }
    return Nested.row(
        sql,
        fields,
        i -> Names.field(type, i),
        i -> encode(Nested.field(sql, i), type.fields().get(i).type()));
  }
}
