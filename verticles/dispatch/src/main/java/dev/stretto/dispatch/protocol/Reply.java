package dev.stretto.dispatch.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.dispatch.query.Outcome;
import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.query.QueryRun;
import dev.stretto.dispatch.result.JsonBytes;
import dev.stretto.model.error.Failure;
import dev.stretto.model.message.Planning.SessionChange;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One response of the client protocol, kept whole so that it can be sent again. */
record Reply(Buffer body, Dialect dialect, List<SessionChange> changes) {
  private static final byte[] DATA_START = ",\"data\":[".getBytes(StandardCharsets.UTF_8);

  /** Null fields are left out, as is {@code data} when there are no rows: clients trip on both. */
  static Reply of(
      QueryRun run,
      ColumnsJson columns,
      String infoUri,
      @Nullable String nextUri,
      List<byte[]> rows) {
    Query query = run.query();
    Failure failure = query.failure();
    Outcome outcome = failure == null ? run.outcome() : null;
    // Presto answers a bare command with one true, which Trino's clients would print.
    boolean silent =
        columns.dialect() == Dialect.TRINO && outcome != null && outcome.isBareCommand();
    byte[] head =
        JsonBytes.of(
            json -> {
              json.writeStartObject();
              json.writeStringField("id", query.id().value());
              json.writeStringField("infoUri", infoUri);
              if (nextUri != null) {
                json.writeStringField("nextUri", nextUri);
              }
              if (outcome != null) {
                columns.write(json, silent ? List.of() : outcome.columns());
                writeUpdate(json, outcome);
              }
              StatsJson.write(json, query);
              if (failure != null) {
                ErrorJson.write(json, failure);
              }
              json.writeArrayFieldStart("warnings");
              json.writeEndArray();
            });
    return new Reply(
        withData(head, silent ? List.of() : rows),
        columns.dialect(),
        outcome == null || nextUri != null ? List.of() : outcome.changes());
  }

  static void writeUpdate(JsonGenerator json, Outcome outcome) throws IOException {
    if (outcome.updateType() != null) {
      json.writeStringField("updateType", outcome.updateType());
    }
    if (outcome.updateCount() != null) {
      json.writeNumberField("updateCount", outcome.updateCount());
    }
  }

  private static Buffer withData(byte[] openObject, List<byte[]> rows) {
    int size =
        openObject.length
            + DATA_START.length
            + rows.stream().mapToInt(chunk -> chunk.length + 1).sum()
            + 1;
    Buffer body = Buffer.buffer(size).appendBytes(openObject);
    for (int i = 0; i < rows.size(); i++) {
      if (i == 0) {
        body.appendBytes(DATA_START);
      }
      body.appendBytes(rows.get(i)).appendByte((byte) (i < rows.size() - 1 ? ',' : ']'));
    }
    return body.appendByte((byte) '}');
  }

  void sendTo(HttpServerResponse response) {
    if (!response.closed()) {
      changes.forEach(change -> SessionHeaders.write(dialect, change, response.headers()));
      response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json").end(body);
    }
  }
}
