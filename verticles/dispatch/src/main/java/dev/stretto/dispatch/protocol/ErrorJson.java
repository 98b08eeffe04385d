package dev.stretto.dispatch.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import java.io.IOException;
import java.util.List;

/** Writes a failure as the protocol's {@code error} field. */
final class ErrorJson {
  private ErrorJson() {}

  static void write(JsonGenerator json, Failure failure) throws IOException {
    json.writeObjectFieldStart("error");
    writeMessage(json, failure);
    json.writeNumberField("errorCode", failure.code().number());
    json.writeStringField("errorName", failure.code().name());
    json.writeStringField("errorType", failure.code().kind().name());
    json.writeBooleanField("retriable", failure.retriable());
    json.writeObjectFieldStart("failureInfo");
    json.writeStringField("type", StrettoException.class.getName());
    writeMessage(json, failure);
    for (String required : List.of("suppressed", "stack")) {
      json.writeArrayFieldStart(required);
      json.writeEndArray();
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private static void writeMessage(JsonGenerator json, Failure failure) throws IOException {
    json.writeStringField("message", failure.message());
    Failure.Position position = failure.position();
    if (position != null) {
      // Presto's client drops the whole response over a zero.
      json.writeObjectFieldStart("errorLocation");
      json.writeNumberField("lineNumber", Math.max(1, position.line()));
      json.writeNumberField("columnNumber", Math.max(1, position.column()));
      json.writeEndObject();
    }
  }
}
