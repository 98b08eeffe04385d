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

  /**
   * The last eighth is for buffers that hold next to nothing, so that short queries need no disk
   * beside a large one.
   */
  boolean tryReserveMemory(long bytes, boolean tinyBuffer) {
    long limit = tinyBuffer ? memoryLimit : memoryLimit / 8 * 7;
    if (memory.addAndGet(bytes) <= limit) {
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
