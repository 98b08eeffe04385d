package dev.stretto.model.settings;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * How a node's one memory setting is divided.
 *
 * @param bufferBytes the part of the heap that holds task output
 * @param engineBytes DuckDB's limit
 */
public record NodeMemory(long bufferBytes, long engineBytes) {
  private static final long MB = 1 << 20;
  private static final long SMALLEST = 512 * MB;
  private static final long SMALLEST_HEAP = 192 * MB;

  /** Classes, compiled code, thread stacks and the native libraries. */
  private static final long RUNTIME = 192 * MB;

  public static NodeMemory of(ByteSize total) {
    if (total.bytes() < SMALLEST) {
      throw new IllegalArgumentException("memory must be at least 512MB, but is " + total);
    }
    long heap = Math.max(SMALLEST_HEAP, total.bytes() / 4);
    long buffers = Math.min(heap, Runtime.getRuntime().maxMemory()) / 3;
    // DuckDB does not count Arrow batches, Parquet pages or its allocator's slack.
    long engine = (total.bytes() - heap - RUNTIME) / 8 * 7;
    return new NodeMemory(buffers, engine);
  }

  /** Half of the machine's memory, or of the container's. */
  static ByteSize defaultSize() {
    OperatingSystemMXBean system =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return new ByteSize(Math.max(SMALLEST, system.getTotalMemorySize() / 2));
  }
}
