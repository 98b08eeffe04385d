package dev.stretto.exchange.buffer;

import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.page.PageFormat;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's output. One thread writes it, and never waits for a reader: pages past the node's
 * memory budget go to disk. They are kept until the buffer is released, except that the client's
 * pages are dropped as they are read. Readers may come before the writer.
 */
public final class OutputBuffer {
  private static final long TINY_BYTES = 64 << 10;
  private static final long MAX_UNREAD_BY_CLIENT = 8 << 20;

  /** With memory short, the client's task parks sooner rather than spill. */
  private static final long MIN_UNREAD_BY_CLIENT = 1 << 20;

  /** What a reader takes in one step. */
  record Taken(List<StoredPage> pages, boolean last) {}

  private final AttemptId attempt;
  private final BufferBudget budget;
  private final Supplier<Path> spillFolder;
  private final Executor io;
  private final List<List<@Nullable StoredPage>> buckets = new ArrayList<>();
  private final Set<Runnable> waiters = new LinkedHashSet<>();
  private long[] bucketRows = {};
  private long[] bucketBytes = {};
  private boolean forClient;
  private boolean finished;
  private @Nullable String lostBecause;
  private @Nullable SpillFile file;
  private long memoryBytes;
  private long diskBytes;
  private long unreadBytes;
  private boolean anyDropped;

  OutputBuffer(AttemptId attempt, BufferBudget budget, Supplier<Path> spillFolder, Executor io) {
    this.attempt = attempt;
    this.budget = budget;
    this.spillFolder = spillFolder;
    this.io = io;
  }

  AttemptId attempt() {
    return attempt;
  }

  synchronized void open(int bucketCount, boolean feedsClient) {
    bucketRows = new long[bucketCount];
    bucketBytes = new long[bucketCount];
    forClient = feedsClient;
    for (int i = 0; i < bucketCount; i++) {
      buckets.add(new ArrayList<>());
    }
  }

  public void add(int bucket, byte[] page) {
    StoredPage stored = store(page);
    synchronized (this) {
      if (lostBecause != null) {
        return;
      }
      buckets.get(bucket).add(stored);
      bucketRows[bucket] += PageFormat.rows(page);
      bucketBytes[bucket] += page.length;
      unreadBytes += page.length;
    }
    wakeReaders();
  }

  private StoredPage store(byte[] page) {
    synchronized (this) {
      requireWanted();
      long small = forClient ? 2 * MIN_UNREAD_BY_CLIENT : TINY_BYTES;
      if (budget.tryReserveMemory(page.length, memoryBytes + page.length <= small)) {
        memoryBytes += page.length;
        return new StoredPage(page.length, page, null, 0);
      }
      budget.reserveDisk(attempt.query(), page.length);
      diskBytes += page.length;
    }
    try {
      SpillFile target = spillFile();
      return new StoredPage(page.length, null, target, target.append(page));
    } catch (IOException e) {
      throw new StrettoException(
          ErrorCode.EXCEEDED_SPILL_LIMIT, "A worker could not spill to disk: " + e.getMessage(), e);
    }
  }

  /** The file is made outside the lock, which event loops take too. */
  private SpillFile spillFile() throws IOException {
    synchronized (this) {
      if (file != null) {
        return file;
      }
    }
    SpillFile created = new SpillFile(spillFolder.get());
    synchronized (this) {
      if (lostBecause != null) {
        created.close();
      }
      requireWanted();
      file = created;
    }
    return created;
  }

  synchronized void requireWanted() {
    if (lostBecause != null) {
      throw new LostOutputException(attempt, lostBecause);
    }
  }

  /** Whether the client is so far behind that the task should park. */
  public synchronized boolean isFull() {
    long limit =
        budget.hasRoomFor(MIN_UNREAD_BY_CLIENT) ? MAX_UNREAD_BY_CLIENT : MIN_UNREAD_BY_CLIENT;
    return forClient && lostBecause == null && unreadBytes >= limit;
  }

  /** Blocks until the client has read half of what waits for it, or the buffer is released. */
  public synchronized void awaitRoom() throws InterruptedException {
    long goal = unreadBytes / 2;
    while (lostBecause == null && unreadBytes > goal) {
      wait();
    }
  }

  public void finish() {
    synchronized (this) {
      finished = true;
    }
    wakeReaders();
  }

  /** Drops the pages, and fails present and future readers. */
  public void discard(String reason) {
    synchronized (this) {
      if (lostBecause != null) {
        return;
      }
      lostBecause = reason;
      buckets.forEach(List::clear);
      budget.freeMemory(memoryBytes);
      budget.freeDisk(attempt.query(), diskBytes);
      if (file != null) {
        io.execute(file::close);
      }
      notifyAll();
    }
    wakeReaders();
  }

  private void wakeReaders() {
    List<Runnable> woken;
    synchronized (this) {
      woken = List.copyOf(waiters);
      waiters.clear();
    }
    woken.forEach(Runnable::run);
  }

  /**
   * Takes the pages after the positions, and advances them. If there is nothing to take yet it
   * returns null, and runs the waiter once after the next change.
   */
  synchronized @Nullable Taken take(
      List<Integer> wanted, int[] positions, int targetBytes, Runnable waiter) {
    requireWanted();
    List<StoredPage> pages = new ArrayList<>();
    long bytes = 0;
    boolean more = !finished;
    for (int i = 0; i < wanted.size() && !buckets.isEmpty(); i++) {
      if (wanted.get(i) < 0 || wanted.get(i) >= buckets.size()) {
        throw new LostOutputException(attempt, "it has no bucket " + wanted.get(i));
      }
      List<@Nullable StoredPage> bucket = buckets.get(wanted.get(i));
      while (positions[i] < bucket.size() && (pages.isEmpty() || bytes < targetBytes)) {
        StoredPage page = takePage(bucket, positions[i]++);
        pages.add(page);
        bytes += page.size();
      }
      more |= positions[i] < bucket.size();
    }
    if (pages.isEmpty() && more) {
      waiters.add(waiter);
      return null;
    }
    return new Taken(pages, !more);
  }

  private StoredPage takePage(List<@Nullable StoredPage> bucket, int position) {
    StoredPage page = bucket.get(position);
    if (page == null) {
      throw new LostOutputException(attempt, "its rows have been delivered already");
    }
    if (forClient) {
      bucket.set(position, null);
      anyDropped = true;
      unreadBytes -= page.size();
      if (page.inMemory()) {
        memoryBytes -= page.size();
        budget.freeMemory(page.size());
      }
      notifyAll();
    }
    return page;
  }

  synchronized void forget(Runnable waiter) {
    waiters.remove(waiter);
  }

  /** All of a tiny output for the client, if it has read none of it. */
  public synchronized @Nullable List<byte[]> inline() {
    if (!forClient
        || anyDropped
        || diskBytes > 0
        || unreadBytes > TINY_BYTES
        || lostBecause != null) {
      return null;
    }
    return buckets.stream()
        .flatMap(List::stream)
        .map(page -> Objects.requireNonNull(page.bytes()))
        .toList();
  }

  public synchronized List<Long> bucketRows() {
    return Arrays.stream(bucketRows).boxed().toList();
  }

  public synchronized List<Long> bucketBytes() {
    return Arrays.stream(bucketBytes).boxed().toList();
  }

  public synchronized long rows() {
    return Arrays.stream(bucketRows).sum();
  }

  public synchronized long bytes() {
    return Arrays.stream(bucketBytes).sum();
  }

  public synchronized long spilledBytes() {
    return diskBytes;
  }
}
