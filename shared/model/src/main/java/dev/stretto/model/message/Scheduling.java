package dev.stretto.model.message;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.session.Session;

/** Between dispatch and {@link Addresses#SCHEDULER}, inside one process and so in order. */
public sealed interface Scheduling extends Message {
  /** Deploys the query's scheduler verticle. */
  record StartQuery(QueryId query, QueryPlan plan, Session session) implements Scheduling {}

  /** Ends the query, and releases all that it holds. */
  record AbortQuery(QueryId query, Failure reason) implements Scheduling {}

  /**
   * Asks for the next rows, which then count as delivered. One is outstanding at a time. It is
   * answered at {@link Addresses#DISPATCH} by {@link Dispatching.Results}, once there are any.
   */
  record FetchResults(QueryId query, int targetBytes) implements Scheduling {}
}
