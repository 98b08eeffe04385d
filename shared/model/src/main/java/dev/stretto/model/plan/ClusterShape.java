package dev.stretto.model.plan;

import dev.stretto.model.status.NodeStatus;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The workers that can take tasks, and the sum of their slots.
 *
 * @param parallelism how many tasks can really compute at once, which is fewer than the slots where
 *     workers share cores
 */
public record ClusterShape(
    int workers, int slots, long smallestWorkerMemoryBytes, int parallelism) {
  public ClusterShape(int workers, int slots, long smallestWorkerMemoryBytes) {
    this(workers, slots, smallestWorkerMemoryBytes, slots);
  }

  public static ClusterShape of(Collection<NodeStatus> workers) {
    return new ClusterShape(
        workers.size(),
        workers.stream().mapToInt(NodeStatus::slots).sum(),
        workers.stream().mapToLong(NodeStatus::memoryBytes).min().orElse(0),
        workers.stream().collect(Collectors.groupingBy(NodeStatus::cores)).values().stream()
            .mapToInt(ClusterShape::parallelismOf)
            .sum());
  }

  /** Each worker gets a task, and one that was given more slots than cores may fill them. */
  private static int parallelismOf(List<NodeStatus> sharingCores) {
    var slots = sharingCores.stream().mapToInt(NodeStatus::slots).summaryStatistics();
    int cores = (int) Math.min(slots.getSum(), sharingCores.get(0).cores().count());
    return Math.max(cores, Math.max(slots.getMax(), sharingCores.size()));
  }

  /** The most bytes that every task can build a table of at once: at most those allowed. */
  public double broadcastLimit(long allowedBytes) {
    double tasksPerWorker = Math.max(1, (double) slots / Math.max(1, workers));
    return smallestWorkerMemoryBytes <= 0
        ? allowedBytes
        : Math.min(allowedBytes, smallestWorkerMemoryBytes / tasksPerWorker / 8);
  }
}
