package dev.stretto.dispatch.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Writes result columns with the type signatures that one client decodes.
 *
 * @param timePrecision whether times and timestamps state their three digits of fraction
 */
record ColumnsJson(Dialect dialect, boolean timePrecision) {
  private static final int FRACTION_DIGITS = 3;

  void write(JsonGenerator json, List<Column> columns) throws IOException {
    json.writeArrayFieldStart("columns");
    for (Column column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", text(column.type()));
      json.writeFieldName("typeSignature");
      signature(json, column.type());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private String text(Type type) {
    if (!timePrecision) {
      return type.toString();
    }
    if (isTime(type)) {
      return type.toString().replaceFirst("^\\w+", "$0(" + FRACTION_DIGITS + ")");
    }
    return type.fields().isEmpty()
        ? type.toString()
        : type.fields().stream()
            .map(field -> field.label() + text(field.type()))
            .collect(Collectors.joining(", ", type.kind().sqlName() + "(", ")"));
  }

  private void signature(JsonGenerator json, Type type) throws IOException {
    json.writeStartObject();
    json.writeStringField("rawType", type.kind().sqlName());
    json.writeArrayFieldStart("arguments");
    if (type.isText() || type.is(Type.Kind.DECIMAL)) {
      number(json, type.precision());
    }
    if (type.is(Type.Kind.DECIMAL)) {
      number(json, type.scale());
    }
    if (timePrecision && isTime(type)) {
      number(json, FRACTION_DIGITS);
    }
    for (Type.Field field : type.fields()) {
      if (type.is(Type.Kind.ROW)) {
        startArgument(json, "NAMED_TYPE_SIGNATURE", "NAMED_TYPE");
        rowField(json, field);
      } else {
        startArgument(json, "TYPE_SIGNATURE", "TYPE");
        signature(json, field.type());
      }
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void rowField(JsonGenerator json, Type.Field field) throws IOException {
    json.writeStartObject();
    if (field.name() != null) {
      json.writeObjectFieldStart("fieldName");
      json.writeStringField("name", field.name());
      if (dialect == Dialect.PRESTO) {
        json.writeBooleanField("delimited", true);
      }
      json.writeEndObject();
    }
    json.writeFieldName("typeSignature");
    if (dialect == Dialect.PRESTO) {
      json.writeString(field.type().toString());
    } else {
      signature(json, field.type());
    }
    json.writeEndObject();
  }

  private void number(JsonGenerator json, int value) throws IOException {
    startArgument(json, "LONG_LITERAL", "LONG");
    json.writeNumber(value);
    json.writeEndObject();
  }

  private void startArgument(JsonGenerator json, String prestoKind, String trinoKind)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", dialect == Dialect.PRESTO ? prestoKind : trinoKind);
    json.writeFieldName("value");
  }

  private static boolean isTime(Type type) {
    return switch (type.kind()) {
      case TIME, TIME_WITH_TIME_ZONE, TIMESTAMP, TIMESTAMP_WITH_TIME_ZONE -> true;
      default -> false;
    };
  }
}
