package dev.stretto.exchange.buffer;

import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.PageReader;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Reads a buffer of this process. Pages in memory are handed over as they are. */
public final class BufferCursor implements PageReader {
  private final OutputBuffer buffer;
  private final List<Integer> buckets;
  private final int[] positions;
  private final Executor io;
  private volatile @Nullable Request request;
  private volatile boolean closed;

  BufferCursor(OutputBuffer buffer, List<Integer> buckets, Executor io) {
    this.buffer = buffer;
    this.buckets = buckets;
    this.io = io;
    positions = new int[buckets.size()];
  }

  @Override
  public Future<Chunk> next(int targetBytes) {
    Request next = new Request(targetBytes);
    request = next;
    next.run();
    return PageReader.onCallersContext(next.answer);
  }

  /** Throws {@link LostOutputException} if the buffer has been released. */
  public void requireReadable() {
    buffer.requireWanted();
  }

  @Override
  public void close() {
    closed = true;
    Request last = request;
    if (last != null) {
      buffer.forget(last);
    }
  }

  private final class Request implements Runnable {
    private final int targetBytes;
    private final CompletableFuture<Chunk> answer = new CompletableFuture<>();

    Request(int targetBytes) {
      this.targetBytes = targetBytes;
    }

    @Override
    public void run() {
      try {
        OutputBuffer.Taken taken =
            closed ? null : buffer.take(buckets, positions, targetBytes, this);
        if (taken == null) {
          return;
        }
        if (taken.pages().stream().allMatch(StoredPage::inMemory)) {
          load(taken);
        } else {
          io.execute(() -> load(taken));
        }
      } catch (LostOutputException e) {
        answer.completeExceptionally(e);
      }
    }

    private void load(OutputBuffer.Taken taken) {
      List<byte[]> pages = new ArrayList<>();
      try {
        for (StoredPage page : taken.pages()) {
          pages.add(page.load());
        }
        answer.complete(new Chunk(pages, taken.last()));
      } catch (IOException e) {
        answer.completeExceptionally(new LostOutputException(buffer.attempt(), e.toString()));
      }
    }
  }
}
