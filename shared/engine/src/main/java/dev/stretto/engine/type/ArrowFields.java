package dev.stretto.engine.type;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow form in which DuckDB exports each type, and from which it imports it unchanged. */
public final class ArrowFields {
  private ArrowFields() {}

  /** The schema of rows that pass between tasks. With no columns it has one, to carry the count. */
  public static Schema schema(List<Expr.Symbol> columns) {
    return new Schema(
        columns.isEmpty()
            ? List.of(of("present", Type.BOOLEAN))
            : columns.stream().map(column -> of(column.name(), column.type())).toList());
  }

  public static Field of(String name, Type type) {
    return new Field(name, FieldType.nullable(arrowType(type)), children(type));
  }

  private static ArrowType arrowType(Type type) {
    return switch (type.kind()) {
      case UNKNOWN, BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(8, true);
      case SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER, INTERVAL_YEAR_TO_MONTH -> new ArrowType.Int(32, true);
      case BIGINT, INTERVAL_DAY_TO_SECOND -> new ArrowType.Int(64, true);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case CHAR, VARCHAR, JSON, UUID -> ArrowType.Utf8.INSTANCE;
      case VARBINARY, IPADDRESS, IPPREFIX, HYPERLOGLOG -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIME_WITH_TIME_ZONE, TIMESTAMP_WITH_TIME_ZONE ->
          new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case ROW -> ArrowType.Struct.INSTANCE;
    };
  }

  private static List<Field> children(Type type) {
    return switch (type.kind()) {
      case ARRAY -> List.of(of("l", type.element()));
      case MAP -> {
        Field key =
            new Field("key", FieldType.notNullable(arrowType(type.key())), children(type.key()));
        yield List.of(
            new Field(
                "entries",
                FieldType.notNullable(ArrowType.Struct.INSTANCE),
                List.of(key, of("value", type.value()))));
      }
      default ->
          IntStream.range(0, type.fields().size())
              .mapToObj(i -> of(SqlText.field(i), type.fields().get(i).type()))
              .toList();
    };
  }
}
