package dev.stretto.exchange;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Reads some buckets of one attempt's output, as it is produced. */
public interface PageReader {
  /** Has no pages only if it is the last. */
  record Chunk(List<byte[]> pages, boolean last) {}

  /**
   * Completes when there is a page or the output has ended, on the caller's Vert.x context if it
   * has one. Fails with {@link LostOutputException}. One request is outstanding at a time.
   *
   * @param targetBytes no further page is added once the chunk is this large
   */
  Future<Chunk> next(int targetBytes);

  /** Stops reading. An outstanding request is never answered. */
  void close();

  /** For implementations of {@link #next}. */
  static Future<Chunk> onCallersContext(CompletionStage<Chunk> answer) {
    Context caller = Vertx.currentContext();
    return caller == null
        ? Future.fromCompletionStage(answer)
        : Future.fromCompletionStage(answer, caller);
  }
}
