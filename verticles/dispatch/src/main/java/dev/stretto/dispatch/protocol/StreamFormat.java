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
import java.util.List;

/** A form in which a whole result is streamed. In each, a stream that broke off does not parse. */
enum StreamFormat {
  JSON("application/json", ",\n") {
    @Override
    RowEncoder encoder(List<Column> columns) {
      return new JsonRows(columns, false);
    }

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

  CSV("text/csv; charset=utf-8", "") {
    @Override
    RowEncoder encoder(List<Column> columns) {
      return new CsvRows(columns, true);
    }

    @Override
    byte[] head(QueryId id, Outcome outcome) {
      return new CsvRows(outcome.columns(), true).header();
    }
  },

  RAW_CSV("text/csv; charset=utf-8", "") {
    @Override
    RowEncoder encoder(List<Column> columns) {
      return new CsvRows(columns, false);
    }

    @Override
    byte[] head(QueryId id, Outcome outcome) {
      return new CsvRows(outcome.columns(), false).header();
    }
  },

  ARROW("application/vnd.apache.arrow.stream", "") {
    @Override
    RowEncoder encoder(List<Column> columns) {
      return new ArrowRows(columns);
    }

    @Override
    byte[] head(QueryId id, Outcome outcome) {
      return new ArrowRows(outcome.columns()).schemaMessage();
    }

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

  StreamFormat(String contentType, String separator) {
    this.contentType = contentType;
    this.separator = separator;
  }

  abstract RowEncoder encoder(List<Column> columns);

  abstract byte[] head(QueryId id, Outcome outcome);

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
