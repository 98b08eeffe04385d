package dev.stretto.dispatch.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as JSON arrays with commas between them, to be set inside a {@code data} array. */
public record JsonRows(List<Column> columns, ZoneId zone) implements RowEncoder {
  @Override
  public byte[] page(byte[] page) {
    List<Type> types = columns.stream().map(Column::type).toList();
    return JsonBytes.of(
        json ->
            PageBatches.forEach(
                page,
                batch -> {
                  JsonCells rows = JsonCells.tuple(types, batch.getFieldVectors(), zone);
                  for (int row = 0; row < batch.getRowCount(); row++) {
                    rows.write(json, row);
                  }
                }));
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

  private static void write(JsonGenerator json, Type type, @Nullable String text)
      throws IOException {
    if (text == null) {
      json.writeNull();
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> json.writeBoolean(Boolean.parseBoolean(text));
      case TINYINT, SMALLINT, INTEGER, BIGINT -> json.writeNumber(Long.parseLong(text));
      case REAL -> json.writeNumber(Float.parseFloat(text));
      case DOUBLE -> json.writeNumber(Double.parseDouble(text));
      default -> json.writeString(ValueText.of(type, text));
    }
  }
}
