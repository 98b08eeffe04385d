package dev.stretto.dispatch.status;

import dev.stretto.dispatch.query.Query;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.status.NodeStatus;
import org.jspecify.annotations.Nullable;

/**
 * What the status topics carry.
 *
 * @param seq counts a query's events from one, across all topics; for nodes, a coordinator's
 * @param status the record that {@code type} names
 */
record StatusEvent(
    int version,
    String type,
    NodeId coordinator,
    @Nullable QueryId queryId,
    @Nullable String user,
    long seq,
    long time,
    Object status) {
  private static final int VERSION = 1;

  static StatusEvent ofQuery(String type, Query query, long seq, long time, Object status) {
    return new StatusEvent(
        VERSION, type, query.id().coordinator(), query.id(), query.user(), seq, time, status);
  }

  static StatusEvent ofNode(NodeId coordinator, long seq, NodeStatus worker) {
    return new StatusEvent(
        VERSION, "node", coordinator, null, null, seq, System.currentTimeMillis(), worker);
  }
}
