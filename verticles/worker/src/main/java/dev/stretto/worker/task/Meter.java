package dev.stretto.worker.task;

import dev.stretto.exchange.buffer.OutputBuffer;
import dev.stretto.model.status.TaskStats;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.TimeUnit;

/** A task's running costs. Its own thread writes them, and any may read. */
final class Meter {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private long threadId = -1;
  private long startedAt;
  private long cpuAtStart;
  private long wallNanos;
  private long cpuNanos;
  private long waitNanos;
  private long inputRows;
  private long inputBytes;

  synchronized void start() {
    threadId = Thread.currentThread().getId();
    startedAt = System.nanoTime();
    cpuAtStart = THREADS.getThreadCpuTime(threadId);
  }

  synchronized void stop() {
    sample();
    threadId = -1;
  }

  synchronized void addInput(long rows, long bytes) {
    inputRows += rows;
    inputBytes += bytes;
  }

  synchronized void addWait(long nanos) {
    waitNanos += nanos;
  }

  private void sample() {
    if (threadId >= 0) {
      wallNanos = System.nanoTime() - startedAt;
      cpuNanos = THREADS.getThreadCpuTime(threadId) - cpuAtStart;
    }
  }

  synchronized TaskStats stats(OutputBuffer output) {
    sample();
    return new TaskStats(
        inputRows,
        inputBytes,
        output.rows(),
        output.bytes(),
        output.spilledBytes(),
        TimeUnit.NANOSECONDS.toMillis(cpuNanos),
        TimeUnit.NANOSECONDS.toMillis(wallNanos),
        TimeUnit.NANOSECONDS.toMillis(waitNanos));
  }
}
