package dev.stretto.dispatch.result;

import dev.stretto.engine.type.ArrowFields;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Arrow fields for clients: as between tasks, but with the user's names and no private encodings.
 */
final class ClientFields {
  private ClientFields() {}

  static Field of(String name, Type type) {
    return describe(ArrowFields.of(name, type), name, type);
  }

  /** The types of the children of a type's Arrow field. A map's one child is its entries. */
  static List<Type.Field> children(Type type) {
    return type.is(Type.Kind.MAP)
        ? List.of(
            new Type.Field(
                "entries",
                Type.row(
                    List.of(
                        new Type.Field("key", type.key()), new Type.Field("value", type.value())))))
        : type.fields();
  }

  private static Field describe(Field internal, String name, Type type) {
    List<Type.Field> parts = children(type);
    List<Field> children =
        IntStream.range(0, parts.size())
            .mapToObj(
                i ->
                    describe(
                        internal.getChildren().get(i),
                        Objects.requireNonNullElse(
                            parts.get(i).name(), type.is(Type.Kind.ARRAY) ? "item" : "field" + i),
                        parts.get(i).type()))
            .toList();
    ArrowType arrowType =
        switch (type.kind()) {
          case TIMESTAMP_WITH_TIME_ZONE -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
          case TIME_WITH_TIME_ZONE -> ArrowType.Utf8.INSTANCE;
          case INTERVAL_YEAR_TO_MONTH -> new ArrowType.Interval(IntervalUnit.YEAR_MONTH);
          case INTERVAL_DAY_TO_SECOND -> new ArrowType.Duration(TimeUnit.MILLISECOND);
          default -> internal.getType();
        };
    return new Field(name, new FieldType(internal.isNullable(), arrowType, null), children);
  }
}
