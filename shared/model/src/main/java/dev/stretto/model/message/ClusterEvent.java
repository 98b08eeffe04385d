package dev.stretto.model.message;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.table.CatalogConfig;
import java.util.List;

/** News about nodes. */
public sealed interface ClusterEvent extends Message {
  /**
   * Published to {@link Addresses#COORDINATORS} at start, each second, and in answer to {@link
   * WorkerJoined}.
   */
  record CoordinatorAlive(NodeId node, List<CatalogConfig> catalogs) implements ClusterEvent {}

  /** Published to {@link Addresses#WORKERS} when a worker starts. */
  record WorkerJoined(NodeId node) implements ClusterEvent {}

  /** Published to {@link Addresses#MEMBERSHIP} when the cluster manager loses a member. */
  record NodeLeft(NodeId node) implements ClusterEvent {}

  /** Published to {@link Addresses#MEMBERSHIP}: this node should finish its work and exit. */
  record DrainRequested() implements ClusterEvent {}
}
