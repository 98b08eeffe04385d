package dev.stretto.dispatch.admission;

import io.vertx.core.Future;
import io.vertx.core.Promise;

/** A query's place in a resource group, first in its queue and then among its running queries. */
public final class Ticket {
  enum State {
    QUEUED,
    RUNNING,
    RETURNED
  }

  final Group group;
  final int priority;
  final Promise<Void> admission = Promise.promise();
  State state = State.QUEUED;
  long memoryBytes;

  Ticket(Group group, int priority) {
    this.group = group;
    this.priority = priority;
  }

  /** Succeeds when the query may run; never, if the ticket is returned first. */
  public Future<Void> admitted() {
    return admission.future();
  }

  public String groupId() {
    return group.id;
  }

  public QueryLimits limits() {
    return group.rules.perQuery();
  }
}
