package dev.stretto.model.settings;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a worker runs tasks.
 *
 * @param slots how many long tasks compute at once
 * @param memory all that the process may use: heap, DuckDB and buffers
 * @param bufferMemory how much task output is held before it spills, if less than its share of
 *     memory
 * @param spillDirectory where the process makes its private spill folder
 * @param maxSpillPerQuery how much of one query's task output may be on this worker's disk
 * @param maxWaitingTasks how many tasks may hold a thread while they wait for other tasks
 * @param coordinatorTimeout how long a coordinator may be silent before its tasks are dropped
 */
public record WorkerSettings(
    int slots,
    ByteSize memory,
    @Nullable ByteSize bufferMemory,
    Path spillDirectory,
    ByteSize maxSpillPerQuery,
    int maxWaitingTasks,
    Duration coordinatorTimeout,
    @Nullable String rack) {

  public WorkerSettings {
    Bounds.atLeast(1, "slots", slots);
    Bounds.atLeast(1, "max_waiting_tasks", maxWaitingTasks);
    Bounds.positive("coordinator_timeout", coordinatorTimeout);
  }

  public static WorkerSettings defaults() {
    int cores = Runtime.getRuntime().availableProcessors();
    return new WorkerSettings(
        cores,
        NodeMemory.defaultSize(),
        null,
        Path.of(System.getProperty("java.io.tmpdir")),
        ByteSize.of("100GB"),
        Math.max(16, 4 * cores),
        Duration.ofSeconds(15),
        null);
  }
}
