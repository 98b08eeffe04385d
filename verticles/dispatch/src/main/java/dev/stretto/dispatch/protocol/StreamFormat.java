package dev.stretto.dispatch.protocol;

import dev.stretto.dispatch.query.Outcome;
import dev.stretto.dispatch.result.ArrowRows;
import dev.stretto.dispatch.result.CsvRows;
import dev.stretto.dispatch.result.JsonBytes;
import dev.stretto.dispatch.result.JsonRows;
import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.type.Column;
import io.vertx.core.buffer.Buffer;
import java.nio.charset.StandardCharsets;

/** A form in which a whole result is streamed. In each, a stream that broke off does not parse. */
enum StreamFormat {
  JSON("application/json", ",\n", columns -> new JsonRows(columns, false)) {

    @Override
    byte[] head(QueryId id, Outcome outcome) {
      return JsonBytes.of(
          json -> {
            json.writeStartObject();
            json.writeStringField("id", id.value());
            json.writeArrayFieldStart("columns");
            for (Column column : outcome.columns()) {
              json.writeStartObject();
              json.writeStringField("name", column.name());
              json.writeStringField("type", column.type().toString());
              json.writeEndObject();
            }
            json.writeEndArray();
            Reply.writeUpdate(json, outcome);
            json.writeArrayFieldStart("data");
          });
    }

    @Override
    byte[] tail() {
      return utf8("]}\n");
    }
  },

  CSV("text/csv; charset=utf-8", "", columns -> new CsvRows(columns, true)),

  RAW_CSV(CSV.contentType, "", columns -> new CsvRows(columns, false)),

  ARROW("application/vnd.apache.arrow.stream", "", ArrowRows::new) {

    @Override
    byte[] tail() {
      return ArrowRows.messagePrefix(0);
    }

    /** Readers take a stream that stops between messages as whole, so this stops inside one. */
    @Override
    byte[] breakOff(Failure failure) {
      byte[] text = super.breakOff(failure);
      return Buffer.buffer(ArrowRows.messagePrefix(text.length + Long.BYTES))
          .appendBytes(text)
          .getBytes();
    }
  };

  final String contentType;

  /** Goes between two chunks of rows. */
  final String separator;

  final RowEncoder.Factory encoders;

  StreamFormat(String contentType, String separator, RowEncoder.Factory encoders) {
    this.contentType = contentType;
    this.separator = separator;
    this.encoders = encoders;
  }

  byte[] head(QueryId id, Outcome outcome) {
    return encoders.create(outcome.columns()).header();
  }

  byte[] tail() {
    return new byte[0];
  }

  /** Follows the rows of a query that then failed: the reason, in a quote that is never closed. */
  byte[] breakOff(Failure failure) {
    return utf8(
        "\n\"Query failed with "
            + failure.code()
            + ": "
            + failure.message().replace('"', '\'')
            + "\n");
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
