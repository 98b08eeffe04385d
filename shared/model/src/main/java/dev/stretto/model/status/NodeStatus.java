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

  public NodeStatus asGone() {
    return new NodeStatus(id, uri, rack, State.GONE, slots, 0, 0, memoryBytes, 0, 0, cores);
  }

  public enum State {
    ACTIVE,
    DRAINING,
    GONE
  }
}
