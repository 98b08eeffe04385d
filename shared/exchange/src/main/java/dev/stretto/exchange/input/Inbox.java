package dev.stretto.exchange.input;

import dev.stretto.exchange.Exchange;
import dev.stretto.exchange.PageReader;
import dev.stretto.exchange.PageReader.Chunk;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskInput;
import io.vertx.core.AsyncResult;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The pages that reach one input of a task. Any thread may add producers, in any order and more
 * than once. The task's thread takes the pages, and nothing is fetched until it first asks.
 */
public final class Inbox {
  private static final int CHUNK_BYTES = 256 << 10;

  /** Bounds memory and sockets. No producer waits for its reader, so the others can queue. */
  private static final int MAX_OPEN_FEEDS = 12;

  /** A wait this short is not worth a slot's changing hands. */
  private static final long PATIENCE_NANOS = 1_000_000;

  private final Exchange exchange;
  private final List<Integer> buckets;
  private final Map<Integer, Feed> feeds = new HashMap<>();
  private final Deque<Feed> unopened = new ArrayDeque<>();
  private final Set<Feed> open = new LinkedHashSet<>();
  private int sealedCount = -1;
  private int maxOpen = MAX_OPEN_FEEDS;
  private @Nullable Throwable failure;

  public Inbox(Exchange exchange, TaskInput input) {
    this.exchange = exchange;
    buckets = input.buckets();
    add(0, input.producers(), input.sealed() ? input.producers().size() : -1);
  }

  /**
   * @param finalCount the number of all producers, or -1 if it is not known yet
   */
  public synchronized void add(int firstIndex, List<OutputLocation> producers, int finalCount) {
    for (int i = 0; i < producers.size(); i++) {
      Feed feed = new Feed(producers.get(i));
      if (feeds.putIfAbsent(firstIndex + i, feed) == null) {
        unopened.add(feed);
      }
    }
    sealedCount = Math.max(sealedCount, finalCount);
    notifyAll();
  }

  /** Ends all streams. Whoever waits for a page, now or later, fails. */
  public synchronized void close() {
    if (failure == null) {
      failure = new IllegalStateException("The input was closed");
    }
    open.forEach(Feed::close);
    open.clear();
    notifyAll();
  }

  /** The next page of any producer, or null when all have ended. */
  byte @Nullable [] take(Idler idler) {
    await(
        idler,
        () -> feedWithPage() != null || (isSealed() && open.isEmpty() && unopened.isEmpty()));
    return poll();
  }

  /** A page of any producer, if one has arrived. */
  synchronized byte @Nullable [] poll() {
    advance();
    Feed feed = feedWithPage();
    return feed == null ? null : feed.take();
  }

  /** Waits to know every producer, and gives each one's pages apart. */
  List<Supplier<byte @Nullable []>> separately(Idler idler) {
    synchronized (this) {
      maxOpen = Integer.MAX_VALUE;
    }
    await(idler, this::isSealed);
    synchronized (this) {
      return feeds.values().stream().map(feed -> pagesOf(feed, idler)).toList();
    }
  }

  private Supplier<byte @Nullable []> pagesOf(Feed feed, Idler idler) {
    return () -> {
      await(idler, () -> feed.ended || !feed.pages.isEmpty());
      synchronized (this) {
        return feed.take();
      }
    };
  }

  private boolean isSealed() {
    return feeds.size() == sealedCount;
  }

  private @Nullable Feed feedWithPage() {
    for (Feed feed : open) {
      if (!feed.pages.isEmpty()) {
        return feed;
      }
    }
    return null;
  }

  private void await(Idler idler, BooleanSupplier ready) {
    try {
      if (!await(ready, PATIENCE_NANOS)) {
        idler.idle(() -> await(ready, Long.MAX_VALUE));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private synchronized boolean await(BooleanSupplier ready, long nanos)
      throws InterruptedException {
    long start = System.nanoTime();
    for (advance(); !ready.getAsBoolean(); advance()) {
      long left = nanos - (System.nanoTime() - start);
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  /** Replaces the feeds that are used up, and throws if any has failed. */
  private void advance() {
    open.removeIf(Feed::isUsedUp);
    while (failure == null && open.size() < maxOpen && !unopened.isEmpty()) {
      Feed feed = unopened.remove();
      feed.request();
      if (!feed.isUsedUp()) {
        open.add(feed);
      }
    }
    if (failure != null) {
      throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
    }
  }

  private synchronized void onChunk(Feed feed, AsyncResult<Chunk> result) {
    if (failure == null && result.failed()) {
      failure = result.cause();
    } else if (failure == null) {
      feed.pages.addAll(result.result().pages());
      feed.ended = result.result().last();
    }
    notifyAll();
  }

  /** One producer's stream. */
  private final class Feed {
    private final OutputLocation location;
    private final Deque<byte[]> pages = new ArrayDeque<>(1);
    private @Nullable PageReader reader;
    private boolean ended;

    Feed(OutputLocation location) {
      this.location = location;
    }

    void request() {
      if (reader == null) {
        reader = exchange.read(location, buckets);
      }
      reader.next(CHUNK_BYTES).onComplete(result -> onChunk(this, result));
    }

    byte @Nullable [] take() {
      if (failure != null) {
        advance();
      }
      byte[] page = pages.poll();
      if (page != null && pages.isEmpty() && !ended) {
        request();
      }
      return page;
    }

    boolean isUsedUp() {
      return ended && pages.isEmpty();
    }

    void close() {
      pages.clear();
      if (reader != null) {
        reader.close();
      }
    }
  }
}
