package dev.stretto.dispatch.protocol;

import dev.stretto.dispatch.http.Connections;
import dev.stretto.dispatch.query.Outcome;
import dev.stretto.dispatch.query.QueryRun;
import dev.stretto.dispatch.result.JsonBytes;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Writes one query's whole result into one response, no faster than the client reads it. */
final class ResultStream {
  /** Small enough that a slow client is still seen to be reading. */
  private static final int WRITE_BYTES = 256 * 1024;

  private static final long LAST_WORD_SECONDS = 5;

  private final QueryRun run;
  private final StreamFormat format;
  private final Dialect dialect;
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private boolean pumping;
  private boolean writing;
  private boolean over;

  ResultStream(QueryRun run, StreamFormat format, Dialect dialect, HttpServerRequest request) {
    this.run = run;
    this.format = format;
    this.dialect = dialect;
    this.request = request;
    this.response = request.response();
  }

  void begin() {
    if (response.closed()) {
      clientLeft();
      return;
    }
    response.putHeader("X-Stretto-Query-Id", run.query().id().value());
    response.closeHandler(closed -> clientLeft());
    run.onNews(this::pump);
    run.clientHeard(true);
    run.start();
    pump();
  }

  private void clientLeft() {
    over = true;
    run.cancel();
    run.clientDone();
  }

  private void pump() {
    Failure failure = run.query().failure();
    if (over || pumping) {
      return;
    }
    if (failure != null) {
      over = true;
      report(failure).onComplete(sent -> run.clientDone());
    } else if (!writing && (run.results().readyBytes() > 0 || run.results().isComplete())) {
      // Taking the last rows ends the query, which comes back here.
      pumping = true;
      List<byte[]> chunks = run.take(WRITE_BYTES);
      pumping = false;
      write(chunks, run.isExhausted());
    }
  }

  private void write(List<byte[]> chunks, boolean last) {
    Buffer out = Buffer.buffer(chunks.stream().mapToInt(chunk -> chunk.length).sum() + 1024);
    boolean first = !response.headWritten();
    if (first) {
      Outcome outcome = Objects.requireNonNull(run.outcome());
      outcome
          .changes()
          .forEach(change -> SessionHeaders.write(dialect, change, response.headers()));
      response.putHeader(HttpHeaders.CONTENT_TYPE, format.contentType).setChunked(!last);
      out.appendBytes(format.head(run.query().id(), outcome));
    }
    for (int i = 0; i < chunks.size(); i++) {
      out.appendString(first && i == 0 ? "" : format.separator).appendBytes(chunks.get(i));
    }
    run.clientHeard(false);
    if (last) {
      over = true;
      response.end(out.appendBytes(format.tail())).onComplete(sent -> run.clientDone());
      return;
    }
    writing = true;
    response
        .write(out)
        .onSuccess(
            sent -> {
              writing = false;
              run.clientHeard(true);
              pump();
            });
  }

  private Future<?> report(Failure failure) {
    if (response.headWritten()) {
      // With no final chunk, HTTP itself tells the client that the body is incomplete.
      return response
          .write(Buffer.buffer(format.breakOff(failure)))
          .timeout(LAST_WORD_SECONDS, TimeUnit.SECONDS)
          .onComplete(sent -> Connections.cut(request.connection()));
    }
    byte[] body =
        JsonBytes.of(
            json -> {
              json.writeStartObject();
              json.writeStringField("id", run.query().id().value());
              ErrorJson.write(json, failure);
              json.writeEndObject();
              json.writeRaw('\n');
            });
    return response
        .setStatusCode(status(failure))
        .putHeader(HttpHeaders.CONTENT_TYPE, StreamFormat.JSON.contentType)
        .end(Buffer.buffer(body));
  }

  private static int status(Failure failure) {
    return switch (failure.code()) {
      case PERMISSION_DENIED -> 403;
      case QUERY_TEXT_TOO_LARGE -> 413;
      case QUERY_QUEUE_FULL -> 429;
      default ->
          failure.code().kind() == ErrorCode.Kind.USER_ERROR
              ? 400
              : failure.retriable() ? 503 : 500;
    };
  }
}
