package dev.stretto.dispatch.query;

import dev.stretto.dispatch.admission.QueryLimits;
import dev.stretto.dispatch.admission.Ticket;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.QueryState;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A query's place in its resource group, and what the group is told of its use of the cluster. */
final class GroupPlace {
  private final Services services;
  private final Query query;
  private @Nullable Ticket ticket;

  GroupPlace(Services services, Query query) {
    this.services = services;
    this.query = query;
  }

  /** Succeeds when the query may run. Throws if it may not even wait. */
  Future<QueryLimits> enter() {
    Submission submission = query.submission();
    Ticket entered =
        services
            .groups()
            .enter(
                submission.applicant(), submission.session().get(SessionProperties.QUERY_PRIORITY));
    ticket = entered;
    query.setResourceGroup(entered.groupId());
    if (!entered.admitted().isComplete()) {
      query.moveTo(QueryState.QUEUED, WaitReason.RESOURCE_GROUP);
    }
    return entered.admitted().map(admitted -> entered.limits());
  }

  /** Reports the query's progress. Gives the limit that it has passed, if any. */
  Optional<Failure> charge() {
    if (ticket == null) {
      return Optional.empty();
    }
    long memoryBytes = 0;
    for (TaskStatus task : query.progress().liveTasks()) {
      if (task.state() == TaskState.RUNNING && task.waitingFor() == null) {
        memoryBytes += services.workers().memoryPerSlot(task.node());
      }
    }
    services.groups().holdMemory(ticket, memoryBytes);
    return Optional.ofNullable(ticket.limits().cpuTime())
        .filter(limit -> query.progress().stats().cpuMillis() > limit.toMillis())
        .map(
            limit ->
                Failure.of(
                    ErrorCode.EXCEEDED_CPU_LIMIT,
                    "Query exceeded its resource group's cpuTimeLimit of "
                        + Durations.text(limit.toMillis())));
  }

  void leave() {
    Ticket held = ticket;
    if (held != null) {
      ticket = null;
      Failure failure = query.failure();
      boolean charged = failure == null || failure.code().kind() != ErrorCode.Kind.INTERNAL_ERROR;
      services.groups().leave(held, charged ? query.progress().stats().cpuMillis() : 0);
    }
  }
}
