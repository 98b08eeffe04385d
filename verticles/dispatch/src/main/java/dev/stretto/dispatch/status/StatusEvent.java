package dev.stretto.dispatch.status;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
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
  static final int VERSION = 1;
}
