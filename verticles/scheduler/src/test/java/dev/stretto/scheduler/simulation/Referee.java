package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseTasks;
import dev.stretto.model.message.WorkerCommand.StartTask;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.table.Split;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The invariants. It sees only what the scheduler sends and is sent, never its insides. */
final class Referee {
  private final World world;
  private final int overdraft;
  private final Map<AttemptId, TaskSpec> starts = new LinkedHashMap<>();
  private final Map<AttemptId, List<Split>> splitsByTask = new HashMap<>();
  private final Map<NodeId, Set<AttemptId>> slotHolders = new HashMap<>();
  private AssertionError firstViolation;

  Referee(World world, SchedulerSettings settings) {
    this.world = world;
    this.overdraft = settings.overdraftTasks();
  }

  /** A violation is remembered too, since a future swallows what its listeners throw. */
  void require(boolean invariant, Supplier<String> violation) {
    if (!invariant && firstViolation == null) {
      firstViolation = new AssertionError(violation.get());
    }
    if (firstViolation != null) {
      throw firstViolation;
    }
  }

  /** In the order in which they were first sent. */
  List<TaskSpec> starts() {
    return List.copyOf(starts.values());
  }

  void sent(NodeId worker, WorkerCommand command) {
    Set<AttemptId> holders = slotHolders.computeIfAbsent(worker, unused -> new HashSet<>());
    if (command instanceof StartTask start
        && starts.putIfAbsent(start.task().attempt(), start.task()) == null) {
      checkStart(start.task());
      if (!start.task().feedsClient()
          && start.task().inputs().stream().allMatch(TaskInput::sealed)) {
        holders.add(start.task().attempt());
      }
    } else if (command instanceof ReleaseTasks release) {
      release.attempts().forEach(holders::remove);
    } else if (command instanceof ReleaseQuery release) {
      holders.removeIf(attempt -> attempt.query().equals(release.query()));
    }
  }

  void heard(TaskUpdate update) {
    if (update.state().isDone()) {
      slotHolders.values().forEach(holders -> holders.remove(update.attempt()));
    }
  }

  void lost(NodeId worker) {
    slotHolders.remove(worker);
  }

  /** No worker is given more tasks with complete inputs than its slots and overdraft. */
  void checkCaps() {
    slotHolders.forEach(
        (worker, holders) ->
            require(
                holders.size() <= world.worker(worker).slots() + overdraft,
                () -> worker + " was given more tasks than it has room for: " + holders));
  }

  void checkEnded(SimClient client) {
    checkStates(client);
    checkSectionCap(client);
    if (client.failure() == null) {
      checkAnswer(client);
    }
  }

  /** No stage starts early, and a retry reads what the first attempt did. */
  private void checkStart(TaskSpec spec) {
    AttemptId id = spec.attempt();
    Set<SourceId> unsealed =
        spec.inputs().stream()
            .filter(input -> !input.sealed())
            .map(TaskInput::source)
            .collect(Collectors.toSet());
    Stream<RemoteSource> builds =
        spec.fragment().find(Join.class).stream()
            .flatMap(join -> join.right().find(RemoteSource.class).stream());
    Stream<RemoteSource> materialized =
        spec.fragment().find(RemoteSource.class).stream()
            .filter(
                source ->
                    world.client(id.query()).submitted().stage(source.stage()).materialized());
    require(
        Stream.concat(builds, materialized).noneMatch(source -> unsealed.contains(source.id())),
        () -> id + " started before a build or a child section was complete");
    List<Split> first =
        splitsByTask.computeIfAbsent(
            new AttemptId(id.query(), id.stage(), id.task(), 0), unused -> spec.splits());
    require(
        first.equals(spec.splits()), () -> id + " has other splits than its task's first attempt");
  }

  /** Each split counts exactly once, and nothing comes from two runs of an unrepeatable task. */
  private void checkAnswer(SimClient client) {
    Rows rows = client.rows();
    QueryPlan plan = client.plan();
    Rows expected = expected(plan, plan.root().id());
    require(
        rows.count() == expected.count() && rows.checksum() == expected.checksum(),
        () ->
            client.id()
                + " gave a wrong answer: "
                + rows.count()
                + " rows for "
                + expected.count());
    for (Rows.Broadcast seen : rows.broadcasts()) {
      require(
          seen.checksum() == expected(plan, seen.stage()).checksum(),
          () ->
              client.id() + " gave a wrong answer: a task saw only part of stage " + seen.stage());
    }
    Set<List<Integer>> tasks = new HashSet<>();
    for (AttemptId origin : rows.origins()) {
      require(
          tasks.add(List.of(origin.stage().value(), origin.task())),
          () -> client.id() + " mixed two runs of an unrepeatable task, one of them " + origin);
    }
  }

  private Rows expected(QueryPlan plan, StageId stage) {
    PlanNode fragment = plan.stage(stage).fragment();
    Rows rows =
        Stream.concat(
                fragment.find(Scan.class).stream()
                    .filter(scan -> !scan.replicated())
                    .map(scan -> world.catalog().table(scan).readAll(scan.id())),
                fragment.find(RemoteSource.class).stream()
                    .filter(source -> !source.replicated())
                    .map(source -> expected(plan, source.stage())))
            .reduce(Rows.NONE, Rows::plus);
    return fragment instanceof Limit && rows.count() > 0 ? Rows.of(1, SimTask.LIMITED) : rows;
  }

  /** Executions only move forward, and every stage and attempt ends. */
  private void checkStates(SimClient client) {
    Map<StageId, StageStatus> latest = new HashMap<>();
    for (StageStatus now : client.stageHistory()) {
      StageStatus before = latest.put(now.id(), now);
      require(
          before == null
              || (now.attempt() == before.attempt()
                  ? now.state() == before.state() || before.state().canMoveTo(now.state())
                  : now.attempt() == before.attempt() + 1 && before.state().isDone()),
          () -> client.id() + " went from " + before + " to " + now);
    }
    latest
        .values()
        .forEach(stage -> require(stage.state().isDone(), () -> client.id() + " left " + stage));
    client
        .attempts()
        .forEach(task -> require(task.state().isDone(), () -> client.id() + " left " + task));
  }

  /** Executions that recover lost output are not counted. */
  private void checkSectionCap(SimClient client) {
    int cap = client.session().get(SessionProperties.MAX_CONCURRENT_MATERIALIZATIONS);
    Set<StageId> running = new HashSet<>();
    for (StageStatus stage : client.stageHistory()) {
      if (stage.attempt() == 0 && stage.id().equals(stage.section())) {
        if (stage.state().isDone()) {
          running.remove(stage.id());
        } else if (stage.state() != StageState.PLANNED) {
          running.add(stage.id());
        }
        require(
            running.size() <= cap, () -> client.id() + " ran the sections " + running + " at once");
      }
    }
  }
}
