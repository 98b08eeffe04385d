package dev.stretto.catalog.files.format;

import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of a nested one, as a file holds it.
 *
 * @param name the file's own
 * @param children an array's element, a map's key and value, or a row's fields
 * @param decoder null for an array, map or row
 */
public record Stored(String name, Type type, List<Stored> children, @Nullable Decoder decoder) {
  /** Turns what DuckDB's reader gives for a scalar into the engine's form. Compared by value. */
  public interface Decoder {
    /** Throws a {@link StrettoException} if the values cannot be read. */
    String decode(String sql, Type stored, Type wanted);
  }

  public static Stored scalar(String name, Type type, Decoder decoder) {
    return new Stored(name, type, List.of(), decoder);
  }

  public static Stored array(String name, Stored element) {
    return new Stored(name, Type.array(element.type()), List.of(element), null);
  }

  public static Stored map(String name, Stored key, Stored value) {
    return new Stored(name, Type.map(key.type(), value.type()), List.of(key, value), null);
  }

  public static Stored row(String name, List<Stored> fields) {
    List<String> names = Names.distinct(fields.stream().map(Stored::name).toList());
    List<Type.Field> types =
        IntStream.range(0, fields.size())
            .mapToObj(i -> new Type.Field(names.get(i), fields.get(i).type()))
            .toList();
    return new Stored(name, Type.row(types), fields, null);
  }

  public Stored named(String other) {
    return new Stored(other, type, children, decoder);
  }

  /** The position among a row's fields of the one that SQL knows by this name, or -1. */
  public int position(String field) {
    for (int i = 0; i < type.fields().size(); i++) {
      if (field.equals(type.fields().get(i).name())) {
        return i;
      }
    }
    return -1;
  }

  /** SQL for the value in the engine's form of the table's type. */
  public String read(String sql, Type wanted) {
    if (type.is(Kind.UNKNOWN)) {
      return SqlText.cast("NULL", wanted);
    }
    if (decoder != null && wanted.fields().isEmpty()) {
      return decoder.decode(sql, type, wanted);
    }
    if (type.kind() != wanted.kind()) {
      throw mismatch(type, wanted);
    }
    return switch (type.kind()) {
      case ARRAY -> Nested.array(sql, element -> children.get(0).read(element, wanted.element()));
      case MAP ->
          Nested.map(
              sql,
              key -> children.get(0).read(key, wanted.key()),
              value -> children.get(1).read(value, wanted.value()));
      default ->
          Nested.row(sql, wanted.fields().size(), SqlText::field, i -> readField(sql, wanted, i));
    };
  }

  private String readField(String sql, Type row, int index) {
    Type wanted = row.fields().get(index).type();
    int position = position(Names.field(row, index));
    return position < 0
        ? SqlText.cast("NULL", wanted)
        : children.get(position).read(Nested.field(sql, position), wanted);
  }

  public static StrettoException mismatch(Type stored, Type wanted) {
    return new StrettoException(
        ErrorCode.BAD_DATA,
        "it is " + stored + " here, but " + wanted + " in the rest of the table");
  }
}
