package dev.stretto.model.message;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;

/** The event-bus addresses. */
public final class Addresses {
  // Local to a process.
  public static final String DISPATCH = "stretto.local.dispatch";
  public static final String PLANNER = "stretto.local.planner";
  public static final String SCHEDULER = "stretto.local.scheduler";
  public static final String MEMBERSHIP = "stretto.local.membership";

  // Published across the cluster.
  public static final String COORDINATORS = "stretto.cluster.coordinators";
  public static final String WORKERS = "stretto.cluster.workers";

  // Public: these carry plain JSON.
  public static final String QUERY_STATUS = "stretto.status.queries";
  public static final String STAGE_STATUS = "stretto.status.stages";
  public static final String TASK_STATUS = "stretto.status.tasks";
  public static final String NODE_STATUS = "stretto.status.nodes";
  public static final String WATCH = "stretto.watch";

  private Addresses() {}

  public static String worker(NodeId node) {
    return "stretto.worker." + node;
  }

  public static String coordinator(NodeId node) {
    return "stretto.coordinator." + node;
  }

  public static String dispatch(NodeId node) {
    return "stretto.dispatch." + node;
  }

  public static String statusOf(QueryId query) {
    return "stretto.status.query." + query;
  }
}
