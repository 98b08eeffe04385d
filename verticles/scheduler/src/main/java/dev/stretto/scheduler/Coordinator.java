package dev.stretto.scheduler;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.ClusterEvent.NodeLeft;
import dev.stretto.model.message.Dispatching.NodeChanged;
import dev.stretto.model.message.Message;
import dev.stretto.model.message.Scheduling.AbortQuery;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.scheduler.cluster.Courier;
import dev.stretto.scheduler.cluster.Placement;
import dev.stretto.scheduler.cluster.Worker;
import dev.stretto.scheduler.cluster.WorkerRegistry;
import dev.stretto.scheduler.event.EventLoop;
import dev.stretto.scheduler.query.QueryScheduler;
import dev.stretto.scheduler.query.Surroundings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The scheduling side of a coordinator, with no I/O: the workers it knows, their slots, and the
 * queries that share them. {@link SchedulerService} runs it on an event bus, and the simulator on
 * nothing at all.
 */
public final class Coordinator {
  private final SchedulerSettings settings;
  private final EventLoop loop;
  private final Surroundings surroundings;
  private final Placement placement;
  private final WorkerRegistry registry;
  private final Courier courier;
  private final Map<QueryId, QueryScheduler> queries = new LinkedHashMap<>();

  public Coordinator(
      NodeId node, SchedulerSettings settings, EventLoop loop, Surroundings surroundings) {
    this.settings = settings;
    this.loop = loop;
    this.surroundings = surroundings;
    this.placement = new Placement(node, settings, loop);
    this.courier = new Courier(surroundings.workers(), loop);
    this.registry =
        new WorkerRegistry(
            placement,
            settings.workerLease(),
            status -> surroundings.dispatch().accept(new NodeChanged(status)),
            worker -> queries.values().forEach(query -> query.workerLost(worker)));
  }

  /**
   * Makes the query's scheduler, which the caller starts.
   *
   * @param queryLoop runs on the same thread as the coordinator's own
   */
  public QueryScheduler admit(StartQuery start, EventLoop queryLoop) {
    QueryScheduler query =
        new QueryScheduler(
            start, settings, queryLoop, placement.openShare(), courier, surroundings);
    queries.put(start.query(), query);
    query.ended().onComplete(unused -> queries.remove(start.query()));
    return query;
  }

  /** Takes any message but the one that starts a query. */
  public void receive(Message message) {
    if (message instanceof TaskUpdate update) {
      taskUpdated(update);
    } else if (message instanceof WorkerReport report) {
      registry.reported(report).ifPresent(worker -> reconcile(worker, report));
    } else if (message instanceof FetchResults fetch) {
      query(fetch.query()).ifPresent(query -> query.fetch(fetch.targetBytes()));
    } else if (message instanceof AbortQuery abort) {
      query(abort.query()).ifPresent(query -> query.abort(abort.reason()));
    } else if (message instanceof NodeLeft left) {
      registry.left(left.node());
    }
  }

  /**
   * Announces itself now and at every heartbeat. Each beat sets the next, since a periodic timer
   * would make up for a pause with a burst of beats that ran out every lease.
   */
  public void keepBeating(Runnable announce) {
    registry.beat(loop.now());
    loop.after(WorkerRegistry.BEAT, () -> keepBeating(announce));
    announce.run();
  }

  private void taskUpdated(TaskUpdate update) {
    query(update.attempt().query()).ifPresent(query -> query.taskUpdated(update));
  }

  /** Makes up for lost updates, and for releases that the worker missed. */
  private void reconcile(Worker worker, WorkerReport report) {
    report.live().forEach(this::taskUpdated);
    for (QueryId kept : report.keptQueries()) {
      if (!queries.containsKey(kept)) {
        surroundings.workers().send(worker.id(), new ReleaseQuery(kept));
      }
    }
  }

  private Optional<QueryScheduler> query(QueryId id) {
    return Optional.ofNullable(queries.get(id));
  }
}
