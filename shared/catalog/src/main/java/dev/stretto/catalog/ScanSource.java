package dev.stretto.catalog;

import dev.stretto.engine.instance.Engine;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * How a task reads its splits of one scan: the scan's columns in order, named as its outputs, in
 * the engine's types. With no columns it gives one column of any type, so that rows can be counted.
 */
public sealed interface ScanSource {
  /**
   * A DuckDB SELECT, with about how many stored rows and bytes its splits cover.
   *
   * @param streams those that it reads, once each, by names that include the scan's id
   */
  record Sql(String select, Map<String, Input> streams, Check check, long rows, long bytes)
      implements ScanSource {}

  record Arrow(Function<BufferAllocator, ArrowReader> open) implements ScanSource {}

  /** Rows that a connector reads itself, for its SQL to finish. */
  interface Input {
    ArrowReader open(BufferAllocator allocator, int threads);
  }

  /** What a task does once its statement has ended, and before it reports how. */
  interface Check {
    /**
     * Throws if the source was at fault: it changed while it was read, or caused the error.
     *
     * @param error the engine's message, or null if the statement succeeded
     * @param engine for finding out which file was at fault
     */
    void after(@Nullable String error, Engine engine);
  }
}
