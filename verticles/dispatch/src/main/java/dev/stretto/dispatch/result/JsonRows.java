package dev.stretto.dispatch.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.exchange.Pages;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Rows as JSON arrays with commas between them, to be set inside a {@code data} array.
 *
 * @param offsetTimes whether a time with a time zone is written as Trino does, with an offset
 */
public record JsonRows(List<Column> columns, boolean offsetTimes) implements RowEncoder {
  @Override
  public byte[] page(byte[] page) {
    return JsonBytes.of(json -> Pages.read(page, batch -> write(json, batch)));
  }

  private void write(JsonGenerator json, VectorSchemaRoot batch) {
    JsonCells rows =
        JsonCells.tuple(
            columns.stream().map(Column::type).toList(), batch.getFieldVectors(), offsetTimes);
    try {
      for (int row = 0; row < batch.getRowCount(); row++) {
        rows.write(json, row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public byte[] literals(List<List<Literal>> rows) {
    return JsonBytes.of(
        json -> {
          for (List<Literal> row : rows) {
            json.writeStartArray();
            for (int i = 0; i < row.size(); i++) {
              write(json, columns.get(i).type(), row.get(i).text());
            }
            json.writeEndArray();
          }
        });
  }

  private void write(JsonGenerator json, Type type, @Nullable String text) throws IOException {
    if (text == null) {
      json.writeNull();
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> json.writeBoolean(Boolean.parseBoolean(text));
      case TINYINT, SMALLINT, INTEGER, BIGINT -> json.writeNumber(Long.parseLong(text));
      case REAL -> JsonCells.writeReal(json, Float.parseFloat(text));
      case DOUBLE -> json.writeNumber(Double.parseDouble(text));
      case TIME_WITH_TIME_ZONE -> json.writeString(offsetTimes ? ValueText.withOffset(text) : text);
      default -> json.writeString(ValueText.of(type, text));
    }
  }
}
