package dev.stretto.exchange.http;

import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.PageReader;
import dev.stretto.model.message.Json;
import dev.stretto.model.task.OutputLocation;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one stream from another node, and pauses the socket while its pages are not taken. */
final class RemoteReader implements PageReader {
  private static final int MAX_SILENT_INTERVALS = 8;

  private final Context context;
  private final OutputLocation location;
  private final List<Integer> buckets;
  private final Deque<byte[]> pages = new ArrayDeque<>();
  private final FrameParser parser = new FrameParser(this::onPage);
  private @Nullable HttpClientRequest request;
  private @Nullable HttpClientResponse response;
  private @Nullable CompletableFuture<Chunk> answer;
  private @Nullable LostOutputException failure;
  private int targetBytes;
  private long queuedBytes;
  private long timer = -1;
  private int silentIntervals;
  private boolean paused;
  private boolean stopped;

  RemoteReader(Context context, OutputLocation location, List<Integer> buckets) {
    this.context = context;
    this.location = location;
    this.buckets = buckets;
  }

  void start(Future<HttpClientRequest> connected) {
    watchForSilence();
    connected.compose(this::send).onSuccess(this::onResponse).onFailure(this::fail);
  }

  private Future<HttpClientResponse> send(HttpClientRequest opened) {
    request = opened.exceptionHandler(this::fail);
    if (stopped) {
      opened.reset();
      return opened.response();
    }
    Wire.Request wanted = new Wire.Request(location.node(), location.attempt(), buckets);
    return opened.send(Json.MAPPER.valueToTree(wanted).toString());
  }

  private void onResponse(HttpClientResponse opened) {
    response = opened.exceptionHandler(this::fail);
    if (opened.statusCode() != 200) {
      fail("its node answered " + opened.statusCode() + " " + opened.statusMessage());
      return;
    }
    opened.handler(this::onBytes).endHandler(end -> fail("the stream ended without its trailer"));
  }

  private void onBytes(Buffer bytes) {
    if (stopped) {
      return;
    }
    silentIntervals = 0;
    try {
      parser.accept(bytes);
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
    if (parser.isComplete()) {
      stop();
    }
    advance();
  }

  private void onPage(byte[] page) {
    pages.add(page);
    queuedBytes += page.length;
  }

  /** Each interval is timed from the last, so a stall of this process counts as one. */
  private void watchForSilence() {
    if (!stopped) {
      timer = context.owner().setTimer(Wire.ALIVE_INTERVAL_MILLIS, id -> onInterval());
    }
  }

  private void onInterval() {
    watchForSilence();
    if (!paused && ++silentIntervals > MAX_SILENT_INTERVALS) {
      fail("its node has gone silent");
    }
  }

  @Override
  public Future<Chunk> next(int target) {
    CompletableFuture<Chunk> next = new CompletableFuture<>();
    context.runOnContext(
        now -> {
          answer = next;
          targetBytes = target;
          advance();
        });
    return PageReader.onCallersContext(next);
  }

  private void advance() {
    CompletableFuture<Chunk> waiting = answer;
    if (waiting != null && failure != null) {
      answer = null;
      waiting.completeExceptionally(failure);
    } else if (waiting != null && (!pages.isEmpty() || parser.isComplete())) {
      answer = null;
      waiting.complete(takeChunk());
    }
    boolean full = !stopped && queuedBytes >= Wire.CHUNK_BYTES;
    if (response != null && full != paused) {
      paused = full;
      if (full) {
        response.pause();
      } else {
        response.resume();
      }
    }
  }

  private Chunk takeChunk() {
    List<byte[]> taken = new ArrayList<>();
    long before = queuedBytes;
    while (!pages.isEmpty() && (taken.isEmpty() || before - queuedBytes < targetBytes)) {
      queuedBytes -= pages.element().length;
      taken.add(pages.remove());
    }
    return new Chunk(taken, pages.isEmpty() && parser.isComplete());
  }

  private void fail(Throwable cause) {
    fail(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
  }

  private void fail(String reason) {
    if (!stopped) {
      failure = new LostOutputException(location.attempt(), reason);
      hangUp();
    }
  }

  @Override
  public void close() {
    context.runOnContext(
        now -> {
          answer = null;
          if (!stopped) {
            hangUp();
          }
        });
  }

  private void hangUp() {
    stop();
    pages.clear();
    if (request != null) {
      request.reset();
    }
    advance();
  }

  private void stop() {
    stopped = true;
    context.owner().cancelTimer(timer);
  }
}
