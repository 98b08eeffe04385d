package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching;
import dev.stretto.model.message.Dispatching.NodeChanged;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Message;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerEvent;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanText;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.session.Session;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.table.Split;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.scheduler.Coordinator;
import dev.stretto.scheduler.query.Surroundings;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One real {@link Coordinator} among simulated workers, tables and clients, all from one seed. */
final class World {
  static final int PAGE_BYTES = 64;

  private static final long HANG_MILLIS = Duration.ofMinutes(30).toMillis();
  private static final long LONGEST_BENCH_MILLIS = 170_000;
  private static final long SETTLE_MILLIS = 12_000;

  record Page(SimTask task, int number) {}

  private final Random random;
  private final Sabotage sabotage;
  private final SimClock clock = new SimClock();
  private final SimProcess coordinatorProcess = new SimProcess(clock);
  private final SimCatalog catalog = new SimCatalog(coordinatorProcess);
  private final Network network;
  private final Referee referee;
  private final Coordinator coordinator;
  private final Map<NodeId, SimWorker> workers = new LinkedHashMap<>();
  private final Map<QueryId, SimClient> clients = new LinkedHashMap<>();
  private final Map<String, SimTask> tasks = new HashMap<>();
  private final Map<byte[], Page> pages = new IdentityHashMap<>();
  private final List<NodeStatus> nodeNews = new ArrayList<>();
  private Function<TaskSpec, Fate> fates = spec -> Fate.takes(90);
  private Predicate<WorkerCommand> dropped = command -> false;

  World() {
    this(0, SchedulerSettings.defaults(), Sabotage.NONE);
  }

  World(long seed, SchedulerSettings settings, Sabotage sabotage) {
    // Neighbouring seeds would otherwise begin with nearly the same numbers.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.sabotage = sabotage;
    this.network = new Network(random);
    this.referee = new Referee(this, settings);
    Surroundings surroundings =
        new Surroundings(
            this::command,
            output -> worker(output.node()).readPages(output.attempt()),
            catalog,
            this::dispatch);
    this.coordinator =
        new Coordinator(new NodeId("coord"), settings, coordinatorProcess, surroundings);
    coordinator.keepBeating(() -> {});
  }

  // Setting the scene.

  SimWorker addWorker(int slots, String rack) {
    SimWorker worker = new SimWorker(this, new NodeId("w" + workers.size()), slots, rack);
    workers.put(worker.id(), worker);
    return worker;
  }

  /** They have reported by the time this returns. */
  List<SimWorker> addWorkers(int count, int slots) {
    List<SimWorker> added =
        IntStream.range(0, count).mapToObj(i -> addWorker(slots, null)).toList();
    runFor(5);
    return added;
  }

  PlanBuilder plans() {
    return new PlanBuilder(catalog);
  }

  void setFates(Function<TaskSpec, Fate> fates) {
    this.fates = fates;
  }

  void dropCommands(Predicate<WorkerCommand> dropped) {
    this.dropped = dropped;
  }

  SimClient submit(QueryPlan plan) {
    return submit(plan, Map.of());
  }

  SimClient submit(QueryPlan plan, Map<String, String> properties) {
    QueryId id = new QueryId("q" + clients.size() + "_coord");
    Session session = new Session("sim", null, null, "UTC", properties, Map.of(), clock.now());
    SimClient client = new SimClient(this, id, plan, session);
    clients.put(id, client);
    StartQuery start = new StartQuery(id, sabotage.plans().apply(plan), session);
    coordinatorProcess.execute(() -> coordinator.admit(start, coordinatorProcess).start());
    client.fetch();
    return client;
  }

  // Running.

  void after(long millis, Runnable action) {
    clock.after(Duration.ofMillis(millis), action);
  }

  void runUntil(BooleanSupplier done) {
    long deadline = clock.now() + HANG_MILLIS;
    while (!done.getAsBoolean()) {
      clock.step();
      referee.checkCaps();
      referee.require(clock.now() < deadline, this::describeHang);
    }
  }

  void runFor(long millis) {
    long end = clock.now() + millis;
    after(millis, () -> {});
    runUntil(() -> clock.now() >= end);
  }

  /** With all queries ended: the workers hold nothing, and every slot can be used again. */
  void checkAllCameBack() {
    network.setFaultRate(0);
    runFor(SETTLE_MILLIS);
    workers
        .values()
        .forEach(
            worker ->
                referee.require(
                    worker.kept().isEmpty(), () -> worker.id() + " still keeps " + worker.kept()));
    referee.require(catalog.openListings() == 0, () -> "A split listing was left open");
    int slots =
        workers.values().stream().filter(SimWorker::isInService).mapToInt(SimWorker::slots).sum();
    if (slots > 0) {
      setFates(spec -> Fate.takes(HANG_MILLIS));
      PlanBuilder plans = plans();
      plans.stage(Distribution.SOURCE, plans.scan(SimTable.of(2 * slots, 1L << 40)));
      SimClient probe = submit(plans.plan());
      // A worker may still be sitting out.
      long patience = clock.now() + LONGEST_BENCH_MILLIS;
      runUntil(() -> probe.attempts().size() >= slots || clock.now() > patience);
      int started = probe.attempts().size();
      referee.require(
          started == slots, () -> started + " tasks could start on " + slots + " idle slots");
    }
  }

  // For the other simulated parts.

  SimClock clock() {
    return clock;
  }

  Random random() {
    return random;
  }

  Network network() {
    return network;
  }

  SimCatalog catalog() {
    return catalog;
  }

  Referee referee() {
    return referee;
  }

  SimProcess coordinatorProcess() {
    return coordinatorProcess;
  }

  SimWorker worker(NodeId id) {
    return workers.get(id);
  }

  SimClient client(QueryId id) {
    return clients.get(id);
  }

  /** Each time that the coordinator gave a worker up. */
  List<NodeId> losses() {
    return nodeNews.stream()
        .filter(node -> node.state() == NodeStatus.State.GONE)
        .map(NodeStatus::id)
        .toList();
  }

  void tellCoordinator(Message message) {
    coordinatorProcess.execute(() -> coordinator.receive(message));
  }

  void arrived(WorkerEvent event) {
    if (event instanceof TaskUpdate update) {
      referee.heard(update);
    }
    coordinator.receive(event);
  }

  void began(SimTask task) {
    tasks.put(task.spec().attempt().toString(), task);
  }

  SimTask task(String attempt) {
    return tasks.get(attempt);
  }

  Fate fateOf(TaskSpec spec) {
    return fates.apply(spec);
  }

  boolean isRepeatable(AttemptId attempt) {
    return client(attempt.query()).submitted().stage(attempt.stage()).repeatable();
  }

  /** The rows of a task's own splits. Replicated scans add none, but must be there whole. */
  Rows scan(TaskSpec spec) {
    Rows rows = Rows.NONE;
    for (Scan scan : spec.fragment().find(Scan.class)) {
      List<Split> splits =
          spec.splits().stream().filter(split -> split.scan().equals(scan.id())).toList();
      SimTable table = catalog.table(scan);
      referee.require(
          !scan.replicated() || splits.size() == table.splits(),
          () -> spec.attempt() + " lacks replicated splits");
      for (Split split : scan.replicated() ? List.<Split>of() : splits) {
        rows = rows.plus(table.read(scan.id(), Integer.parseInt(split.detail())));
      }
    }
    return rows;
  }

  byte[] page(SimTask task, int number) {
    byte[] bytes = new byte[PAGE_BYTES];
    pages.put(bytes, new Page(task, number));
    return bytes;
  }

  Page page(byte[] bytes) {
    return pages.get(bytes);
  }

  private Future<Void> command(NodeId to, WorkerCommand command) {
    referee.sent(to, command);
    WorkerCommand sent = sabotage.commands().apply(command);
    if (sent == null) {
      return Future.succeededFuture();
    }
    if (dropped.test(sent)) {
      return Future.failedFuture("No reply");
    }
    SimWorker worker = worker(to);
    return network.request(
        worker, coordinatorProcess, worker.process(), () -> worker.receive(sent));
  }

  private void dispatch(Dispatching news) {
    if (news instanceof QueryProgress progress) {
      client(progress.query()).progressed(progress);
    } else if (news instanceof Results results) {
      client(results.query()).received(results);
    } else if (news instanceof QueryFailed failed) {
      client(failed.query()).failed(failed.failure());
    } else if (news instanceof NodeChanged changed) {
      nodeNews.add(changed.node());
      if (changed.node().state() == NodeStatus.State.GONE) {
        referee.lost(changed.node().id());
      }
    }
  }

  private String describeHang() {
    StringBuilder report = new StringBuilder("The world hangs");
    for (SimClient client : clients.values()) {
      if (!client.hasEnded()) {
        report.append("\n").append(client.id()).append("\n").append(PlanText.of(client.plan()));
        client.plan().stages().forEach(stage -> report.append("\n").append(client.latest(stage)));
        client.attempts().stream()
            .filter(task -> !task.state().isDone())
            .forEach(task -> report.append("\n").append(task));
      }
    }
    return report.toString();
  }
}
