package dev.stretto.exchange.buffer;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.session.Units;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The memory and disk that all of a node's output buffers share. */
final class BufferBudget {
  private final long memoryLimit;
  private final long querySpillLimit;
  private final AtomicLong memory = new AtomicLong();
  private final Map<QueryId, Long> spilled = new ConcurrentHashMap<>();

  BufferBudget(long memoryLimit, long querySpillLimit) {
    this.memoryLimit = memoryLimit;
    this.querySpillLimit = querySpillLimit;
  }

  /** Whether memory has this much room left, outside the share of small buffers. */
  boolean hasRoomFor(long bytes) {
    return memory.get() + bytes <= limit(false);
  }

  /** The last eighth lets short queries and clients do without the disk beside a large query. */
  private long limit(boolean smallBuffer) {
    return smallBuffer ? memoryLimit : memoryLimit / 8 * 7;
  }

  boolean tryReserveMemory(long bytes, boolean smallBuffer) {
    if (memory.addAndGet(bytes) <= limit(smallBuffer)) {
      return true;
    }
    freeMemory(bytes);
    return false;
  }

  void freeMemory(long bytes) {
    memory.addAndGet(-bytes);
  }

  void reserveDisk(QueryId query, long bytes) {
    if (spilled.merge(query, bytes, Long::sum) > querySpillLimit) {
      freeDisk(query, bytes);
      throw new StrettoException(
          ErrorCode.EXCEEDED_SPILL_LIMIT,
          "Query exceeded the spill limit of "
              + Units.formatBytes(querySpillLimit)
              + " on a worker");
    }
  }

  void freeDisk(QueryId query, long bytes) {
    spilled.computeIfPresent(query, (id, held) -> held == bytes ? null : held - bytes);
  }

  long memoryBytes() {
    return memory.get();
  }

  long spilledBytes() {
    return spilled.values().stream().mapToLong(Long::longValue).sum();
  }
}
