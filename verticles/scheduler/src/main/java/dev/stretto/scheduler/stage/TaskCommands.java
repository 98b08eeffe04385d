package dev.stretto.scheduler.stage;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseTasks;
import dev.stretto.scheduler.cluster.Courier;
import dev.stretto.scheduler.cluster.Worker;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one query tells the workers. */
public final class TaskCommands {
  private final QueryId query;
  private final Courier courier;
  private final Turns turns;
  private final Map<Worker, List<AttemptId>> toRelease = new LinkedHashMap<>();
  private boolean closed;

  public TaskCommands(QueryId query, Courier courier, Turns turns) {
    this.query = query;
    this.courier = courier;
    this.turns = turns;
  }

  /** Completes when the attempt's worker has the command. Given up once the attempt has ended. */
  Future<Void> send(Attempt attempt, WorkerCommand command) {
    return courier.deliver(attempt.worker(), command, () -> !closed && attempt.isLive());
  }

  /** Stops the attempt and drops its output. One turn's releases go as one message to a worker. */
  void release(Attempt attempt) {
    if (toRelease.isEmpty()) {
      turns.execute(this::sendReleases);
    }
    toRelease.computeIfAbsent(attempt.worker(), unused -> new ArrayList<>()).add(attempt.id());
  }

  /** Releases all that the query has on these workers. */
  public void close(Set<Worker> workers) {
    closed = true;
    workers.forEach(worker -> courier.deliver(worker, new ReleaseQuery(query), () -> true));
  }

  private void sendReleases() {
    toRelease.forEach(
        (worker, attempts) -> courier.deliver(worker, new ReleaseTasks(attempts), () -> !closed));
    toRelease.clear();
  }
}
