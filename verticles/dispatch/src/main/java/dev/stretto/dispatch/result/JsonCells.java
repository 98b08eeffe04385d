package dev.stretto.dispatch.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.util.ReusableByteArray;

/** Writes the values of one Arrow vector as the client protocol's JSON. */
interface JsonCells {
  void write(JsonGenerator json, int row) throws IOException;

  static JsonCells of(Type type, ValueVector vector, boolean offsetTimes) {
    JsonCells present = present(type, vector, offsetTimes);
    if (vector.getNullCount() == 0) {
      return present;
    }
    return (json, row) -> {
      if (vector.isNull(row)) {
        json.writeNull();
      } else {
        present.write(json, row);
      }
    };
  }

  /** Writes a row of several vectors as an array. */
  static JsonCells tuple(List<Type> types, List<FieldVector> vectors, boolean offsetTimes) {
    JsonCells[] fields =
        IntStream.range(0, types.size())
            .mapToObj(i -> of(types.get(i), vectors.get(i), offsetTimes))
            .toArray(JsonCells[]::new);
    return (json, row) -> {
      json.writeStartArray();
      for (JsonCells field : fields) {
        field.write(json, row);
      }
      json.writeEndArray();
    };
  }

  private static JsonCells present(Type type, ValueVector vector, boolean offsetTimes) {
    return switch (type.kind()) {
      case UNKNOWN -> (json, row) -> json.writeNull();
      case BOOLEAN -> (json, row) -> json.writeBoolean(((BitVector) vector).get(row) != 0);
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          (json, row) -> json.writeNumber(((BaseIntVector) vector).getValueAsLong(row));
      case REAL -> (json, row) -> writeReal(json, ((Float4Vector) vector).get(row));
      case DOUBLE -> (json, row) -> json.writeNumber(((Float8Vector) vector).get(row));
      case VARCHAR -> strings((VariableWidthFieldVector) vector);
      case ARRAY -> arrays(type, (ListVector) vector, offsetTimes);
      case MAP -> maps(type, (ListVector) vector, offsetTimes);
      case ROW ->
          tuple(
              type.fields().stream().map(Type.Field::type).toList(),
              ((StructVector) vector).getChildrenFromFields(),
              offsetTimes);
      case DATE -> DigitCells.dates((DateDayVector) vector);
      case DECIMAL ->
          ((DecimalVector) vector).getPrecision() <= DigitCells.MAX_LONG_DIGITS
              ? DigitCells.decimals((DecimalVector) vector)
              : quoted(VectorText.of(type, vector));
      case TIME_WITH_TIME_ZONE -> {
        IntFunction<String> times = VectorText.of(type, vector);
        yield quoted(offsetTimes ? row -> ValueText.withOffset(times.apply(row)) : times);
      }
      default -> quoted(VectorText.of(type, vector));
    };
  }

  private static JsonCells quoted(IntFunction<String> text) {
    return (json, row) -> json.writeString(text.apply(row));
  }

  private static JsonCells strings(VariableWidthFieldVector vector) {
    ReusableByteArray utf8 = new ReusableByteArray();
    return (json, row) -> {
      vector.read(row, utf8);
      json.writeUTF8String(utf8.getBuffer(), 0, (int) utf8.getLength());
    };
  }

  private static JsonCells arrays(Type type, ListVector vector, boolean offsetTimes) {
    JsonCells elements = of(type.element(), vector.getDataVector(), offsetTimes);
    return (json, row) -> {
      json.writeStartArray();
      for (int i = vector.getElementStartIndex(row); i < vector.getElementEndIndex(row); i++) {
        elements.write(json, i);
      }
      json.writeEndArray();
    };
  }

  private static JsonCells maps(Type type, ListVector vector, boolean offsetTimes) {
    List<FieldVector> entries = vector.getDataVector().getChildrenFromFields();
    IntFunction<String> keys = KeyText.of(type.key(), entries.get(0));
    JsonCells values = of(type.value(), entries.get(1), offsetTimes);
    return (json, row) -> {
      json.writeStartObject();
      for (int i = vector.getElementStartIndex(row); i < vector.getElementEndIndex(row); i++) {
        json.writeFieldName(keys.apply(i));
        values.write(json, i);
      }
      json.writeEndObject();
    };
  }

  /** The text of each row that is not NULL, which for arrays, maps and rows is their JSON. */
  static IntFunction<String> text(Type type, ValueVector vector) {
    if (type.fields().isEmpty()) {
      return VectorText.of(type, vector);
    }
    JsonCells cells = of(type, vector, false);
    return row -> new String(JsonBytes.of(json -> cells.write(json, row)), StandardCharsets.UTF_8);
  }

  /**
   * With Presto's digits, which a client that reads a real as a double can tell from the shortest.
   */
  static void writeReal(JsonGenerator json, float value) throws IOException {
    if (Float.isFinite(value)) {
      json.writeNumber(Float.toString(value));
    } else {
      json.writeNumber(value);
    }
  }
}
