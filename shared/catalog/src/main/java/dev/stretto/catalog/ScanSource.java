package dev.stretto.catalog;

import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * How a task reads its splits of one scan: the scan's columns in order, in the engine's types. With
 * no columns it gives one column of any type, so that rows can be counted.
 */
public sealed interface ScanSource {
  /** A DuckDB SELECT. */
  record Sql(String select) implements ScanSource {}

  record Arrow(Function<BufferAllocator, ArrowReader> open) implements ScanSource {}
}
