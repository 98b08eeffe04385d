package dev.stretto.exchange.http;

import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.PageReader.Chunk;
import dev.stretto.exchange.buffer.BufferCursor;
import dev.stretto.exchange.page.PageFormat;
import io.netty.buffer.Unpooled;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one stream, taking the next pages only when the last have left for the network. */
final class PageSender {
  private static final Logger LOG = LoggerFactory.getLogger(PageSender.class);

  private final Vertx vertx;
  private final HttpServerResponse response;
  private final BufferCursor cursor;
  private long timer;
  private long rows;
  private boolean writing;
  private boolean stopped;

  PageSender(Vertx vertx, HttpServerRequest request, BufferCursor cursor) {
    this.vertx = vertx;
    this.response = request.response();
    this.cursor = cursor;
  }

  void start() {
    timer = vertx.setPeriodic(Wire.ALIVE_INTERVAL_MILLIS, id -> onInterval());
    response.setChunked(true).closeHandler(closed -> stop());
    pull();
  }

  private void pull() {
    writing = false;
    cursor.next(Wire.CHUNK_BYTES).onSuccess(this::send).onFailure(this::abort);
  }

  private void send(Chunk chunk) {
    if (stopped) {
      return;
    }
    List<byte[]> parts = new ArrayList<>();
    for (byte[] page : chunk.pages()) {
      parts.add(Wire.frame(page.length));
      parts.add(page);
      rows += PageFormat.rows(page);
    }
    if (chunk.last()) {
      parts.add(Wire.end(rows));
      stop();
      response.end(wrap(parts));
    } else {
      writing = true;
      response.write(wrap(parts)).onSuccess(written -> pull()).onFailure(this::abort);
    }
  }

  /** {@code Buffer.buffer(byte[])} would copy each page. */
  private static Buffer wrap(List<byte[]> parts) {
    return BufferInternal.buffer(Unpooled.wrappedBuffer(parts.toArray(byte[][]::new)));
  }

  private void onInterval() {
    try {
      // A frozen reader never lets a write finish, so a release is noticed here.
      cursor.requireReadable();
      if (!writing) {
        response.write(Buffer.buffer(Wire.frame(Wire.ALIVE)));
      }
    } catch (LostOutputException e) {
      abort(e);
    }
  }

  private void abort(Throwable cause) {
    if (!stopped) {
      LOG.debug("Dropped a stream: {}", cause.getMessage());
      stop();
      response.reset();
    }
  }

  private void stop() {
    stopped = true;
    vertx.cancelTimer(timer);
    cursor.close();
  }
}
