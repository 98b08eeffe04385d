package dev.stretto.model.plan;

/** The workers that can take tasks, and the sum of their slots. */
public record ClusterShape(int workers, int slots, long smallestWorkerMemoryBytes) {
  /** The most bytes that every task can build a table of at once: at most those allowed. */
  public double broadcastLimit(long allowedBytes) {
    double tasksPerWorker = Math.max(1, (double) slots / Math.max(1, workers));
    return smallestWorkerMemoryBytes <= 0
        ? allowedBytes
        : Math.min(allowedBytes, smallestWorkerMemoryBytes / tasksPerWorker / 8);
  }
}
