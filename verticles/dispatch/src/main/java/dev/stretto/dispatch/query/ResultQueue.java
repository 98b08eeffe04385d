package dev.stretto.dispatch.query;

import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import io.vertx.core.Completable;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query's rows on their way to the client, in order, though encoded side by side. */
public final class ResultQueue {
  /** Enough to keep encoding while the client reads, and little enough to keep memory flat. */
  private static final int READ_AHEAD_BYTES = 4 << 20;

  private record Pending(Future<byte[]> encoded, int sourceBytes) {}

  private final Deque<Pending> encoding = new ArrayDeque<>(2);
  private final Deque<byte[]> ready = new ArrayDeque<>(2);
  private final Encoders encoders;
  private final RowEncoder.Factory format;
  private final Completable<byte[]> onEncoded;
  private @Nullable RowEncoder encoder;
  private long encodingBytes;
  private long readyBytes;
  private boolean sealed;

  /**
   * @param onEncoded hears of rows that were not encoded at once; {@link #collect} then finds them
   */
  ResultQueue(Encoders encoders, RowEncoder.Factory format, Completable<byte[]> onEncoded) {
    this.encoders = encoders;
    this.format = format;
    this.onEncoded = onEncoded;
  }

  void expect(List<Column> columns) {
    encoder = format.create(columns);
  }

  /** They are dropped unless their columns are expected. */
  void addPages(List<byte[]> pages) {
    for (byte[] page : pages) {
      if (encoder != null) {
        add(encoders.page(encoder, page), page.length);
      }
    }
  }

  void addLiterals(List<List<Literal>> rows) {
    add(encoders.literals(Objects.requireNonNull(encoder), rows), 0);
  }

  private void add(Future<byte[]> encoded, int sourceBytes) {
    encoding.add(new Pending(encoded, sourceBytes));
    encodingBytes += sourceBytes;
    if (!encoded.succeeded()) {
      encoded.onComplete(onEncoded);
    }
  }

  void collect() {
    while (!encoding.isEmpty() && encoding.element().encoded().succeeded()) {
      Pending next = encoding.remove();
      byte[] chunk = next.encoded().result();
      encodingBytes -= next.sourceBytes();
      if (chunk.length > 0) {
        ready.add(chunk);
        readyBytes += chunk.length;
      }
    }
  }

  void seal() {
    sealed = true;
  }

  void discard() {
    encoding.clear();
    ready.clear();
    encodingBytes = 0;
    readyBytes = 0;
  }

  boolean hasRoom() {
    return readyBytes + encodingBytes < READ_AHEAD_BYTES;
  }

  /** Whether every row there will be is ready or taken. */
  public boolean isComplete() {
    return sealed && encoding.isEmpty();
  }

  public long readyBytes() {
    return readyBytes;
  }

  /** Whole chunks, until they reach the target or run out. */
  List<byte[]> take(int targetBytes) {
    List<byte[]> chunks = new ArrayList<>();
    long leave = readyBytes - targetBytes;
    while (!ready.isEmpty() && readyBytes > leave) {
      byte[] chunk = ready.remove();
      readyBytes -= chunk.length;
      chunks.add(chunk);
    }
    return chunks;
  }
}
