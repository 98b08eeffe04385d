package dev.stretto.exchange.buffer;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** All of a node's output buffers, and the memory of those that were released. */
public final class OutputStore {
  private static final int MAX_TOMBSTONES = 10_000;
  private static final String RELEASED = "it has been released";

  private final BufferBudget budget;
  private final Supplier<Path> spillFolder;
  private final Executor io;
  private final Map<QueryId, Map<AttemptId, OutputBuffer>> buffers = new HashMap<>();
  private final Set<QueryId> releasedQueries = mostRecent();
  private final Set<AttemptId> releasedAttempts = mostRecent();

  /**
   * @param io runs reads of spill files
   */
  public OutputStore(
      long memoryBytes, long querySpillBytes, Supplier<Path> spillFolder, Executor io) {
    budget = new BufferBudget(memoryBytes, querySpillBytes);
    this.spillFolder = spillFolder;
    this.io = io;
  }

  private static <T> Set<T> mostRecent() {
    return Collections.newSetFromMap(
        new LinkedHashMap<>() {
          @Override
          protected boolean removeEldestEntry(Map.Entry<T, Boolean> eldest) {
            return size() > MAX_TOMBSTONES;
          }
        });
  }

  /** For the attempt's task, once. */
  public synchronized OutputBuffer create(AttemptId attempt, int buckets, boolean feedsClient) {
    OutputBuffer buffer = buffer(attempt);
    buffer.open(buckets, feedsClient);
    return buffer;
  }

  /** Waits for an attempt that has not started here yet. */
  public synchronized BufferCursor read(AttemptId attempt, List<Integer> buckets) {
    return new BufferCursor(buffer(attempt), buckets, io);
  }

  private OutputBuffer buffer(AttemptId attempt) {
    if (isReleased(attempt)) {
      OutputBuffer gone = new OutputBuffer(attempt, budget, spillFolder, io);
      gone.discard(RELEASED);
      return gone;
    }
    return buffers
        .computeIfAbsent(attempt.query(), query -> new HashMap<>())
        .computeIfAbsent(attempt, id -> new OutputBuffer(id, budget, spillFolder, io));
  }

  public synchronized boolean isReleased(AttemptId attempt) {
    return releasedQueries.contains(attempt.query()) || releasedAttempts.contains(attempt);
  }

  public void release(AttemptId attempt) {
    OutputBuffer buffer;
    synchronized (this) {
      releasedAttempts.add(attempt);
      Map<AttemptId, OutputBuffer> ofQuery = buffers.getOrDefault(attempt.query(), new HashMap<>());
      buffer = ofQuery.remove(attempt);
      if (ofQuery.isEmpty()) {
        buffers.remove(attempt.query());
      }
    }
    if (buffer != null) {
      buffer.discard(RELEASED);
    }
  }

  public void release(QueryId query) {
    Map<AttemptId, OutputBuffer> ofQuery;
    synchronized (this) {
      releasedQueries.add(query);
      ofQuery = buffers.remove(query);
    }
    if (ofQuery != null) {
      ofQuery.values().forEach(buffer -> buffer.discard(RELEASED));
    }
  }

  /** Those with output here, or with a reader that waits for some. */
  public synchronized Set<QueryId> queries() {
    return new HashSet<>(buffers.keySet());
  }

  public synchronized List<AttemptId> attempts(QueryId query) {
    return List.copyOf(buffers.getOrDefault(query, Map.of()).keySet());
  }

  public long memoryBytes() {
    return budget.memoryBytes();
  }

  public long spilledBytes() {
    return budget.spilledBytes();
  }
}
