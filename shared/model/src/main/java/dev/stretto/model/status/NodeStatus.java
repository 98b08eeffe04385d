package dev.stretto.model.status;

import dev.stretto.model.id.NodeId;
import org.jspecify.annotations.Nullable;

/** A worker as users see it. */
public record NodeStatus(
    NodeId id,
    String uri,
    @Nullable String rack,
    State state,
    int slots,
    int runningTasks,
    int waitingTasks,
    long memoryBytes,
    long bufferedBytes,
    long spilledBytes,
    Cores cores) {
  /**
   * The cores that a worker may run on.
   *
   * @param name the same for workers that share them
   */
  public record Cores(String name, int count) {}

  /** A worker with a core of its own for each slot. */
  public NodeStatus(
      NodeId id,
      String uri,
      @Nullable String rack,
      State state,
      int slots,
      int runningTasks,
      int waitingTasks,
      long memoryBytes,
      long bufferedBytes,
      long spilledBytes) {
    this(
        id,
        uri,
        rack,
        state,
        slots,
        runningTasks,
        waitingTasks,
        memoryBytes,
        bufferedBytes,
        spilledBytes,
        new Cores(id.toString(), slots));
  }

  public enum State {
    ACTIVE,
    DRAINING,
    GONE
  }
}
