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
    long spilledBytes) {
  public enum State {
    ACTIVE,
    DRAINING,
    GONE
  }
}
