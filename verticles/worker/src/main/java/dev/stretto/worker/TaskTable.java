package dev.stretto.worker;

import dev.stretto.exchange.buffer.OutputStore;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.worker.slot.QueryUsage;
import dev.stretto.worker.task.Facilities;
import dev.stretto.worker.task.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;

/** Applies a worker's commands, which may come twice or out of order, to its tasks and outputs. */
final class TaskTable {
  /** What is kept of a query until it is released. */
  private static final class Query {
    final QueryUsage usage = new QueryUsage();
    final Set<AttemptId> started = new HashSet<>();
    final Map<AttemptId, List<AddProducers>> earlyProducers = new HashMap<>();
  }

  private final Facilities facilities;
  private final OutputStore outputs;
  private final Executor threads;
  private final Task.Listener listener;
  private final Map<QueryId, Query> queries = new HashMap<>();
  private final Map<AttemptId, Task> live = new LinkedHashMap<>();

  TaskTable(Facilities facilities, Executor threads, Task.Listener listener) {
    this.facilities = facilities;
    this.outputs = facilities.exchange().outputs();
    this.threads = threads;
    this.listener = listener;
  }

  void apply(WorkerCommand command) {
    if (command instanceof WorkerCommand.StartTask start) {
      start(start.task());
    } else if (command instanceof AddProducers more) {
      addProducers(more);
    } else if (command instanceof WorkerCommand.ReleaseTasks release) {
      release.attempts().forEach(this::release);
    } else if (command instanceof WorkerCommand.ReleaseQuery release) {
      release(release.query());
    }
  }

  private void start(TaskSpec spec) {
    AttemptId id = spec.attempt();
    if (outputs.isReleased(id) || !query(id).started.add(id)) {
      return;
    }
    Task task = new Task(spec, query(id).usage, facilities, listener);
    live.put(id, task);
    task.submit(threads);
    Objects.requireNonNullElse(query(id).earlyProducers.remove(id), List.<AddProducers>of())
        .forEach(task::addProducers);
  }

  private void addProducers(AddProducers more) {
    AttemptId id = more.attempt();
    Task task = live.get(id);
    if (task != null) {
      task.addProducers(more);
    } else if (!outputs.isReleased(id) && !query(id).started.contains(id)) {
      query(id).earlyProducers.computeIfAbsent(id, unused -> new ArrayList<>()).add(more);
    }
  }

  private Query query(AttemptId attempt) {
    return queries.computeIfAbsent(attempt.query(), id -> new Query());
  }

  /** The task is cancelled first, so that it does not take the loss of its buffer for a failure. */
  void release(AttemptId attempt) {
    Task task = live.get(attempt);
    if (task != null) {
      task.cancel();
    }
    outputs.release(attempt);
  }

  void release(QueryId query) {
    live.values().stream().filter(task -> task.id().query().equals(query)).forEach(Task::cancel);
    queries.remove(query);
    outputs.release(query);
  }

  /** Leaves no tombstone for the queries: a coordinator that was only frozen may run them again. */
  void reap(NodeId coordinator) {
    for (QueryId query : queriesOf(coordinator)) {
      queries.remove(query);
      outputs.attempts(query).forEach(this::release);
    }
  }

  void exited(Task task) {
    live.remove(task.id());
  }

  /** Those whose threads have not exited. */
  Collection<Task> live() {
    return live.values();
  }

  List<QueryId> queriesOf(NodeId coordinator) {
    return queries().stream().filter(query -> query.coordinator().equals(coordinator)).toList();
  }

  Set<QueryId> queries() {
    Set<QueryId> all = outputs.queries();
    all.addAll(queries.keySet());
    return all;
  }

  boolean holdsNothing() {
    return live.isEmpty() && outputs.queries().isEmpty();
  }
}
