package dev.stretto.dispatch.query;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.status.NodeStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The workers as the scheduler last reported them. */
public final class Workers {
  private final Map<NodeId, NodeStatus> byId = new LinkedHashMap<>();

  public void update(NodeStatus node) {
    if (node.state() == NodeStatus.State.GONE) {
      byId.remove(node.id());
    } else {
      byId.put(node.id(), node);
    }
  }

  /** Draining ones too. */
  public List<NodeStatus> all() {
    return List.copyOf(byId.values());
  }

  /** Those that can take tasks. */
  public List<NodeStatus> active() {
    return byId.values().stream().filter(node -> node.state() == NodeStatus.State.ACTIVE).toList();
  }

  public long memoryBytes() {
    long bytes = 0;
    for (NodeStatus node : byId.values()) {
      bytes += node.memoryBytes();
    }
    return bytes;
  }

  ClusterShape shape() {
    return ClusterShape.of(active());
  }

  /** The share of a worker's memory that goes with one of its slots. */
  long memoryPerSlot(NodeId id) {
    NodeStatus node = byId.get(id);
    return node == null ? 0 : node.memoryBytes() / Math.max(1, node.slots());
  }
}
