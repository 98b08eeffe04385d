package dev.stretto.scheduler.simulation;

import dev.stretto.exchange.PageReader;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.ClusterEvent.NodeLeft;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseTasks;
import dev.stretto.model.message.WorkerCommand.StartTask;
import dev.stretto.model.message.WorkerEvent;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.scheduler.cluster.WorkerRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A worker that keeps the protocol, runs no SQL, and can be made to suffer. */
final class SimWorker {
  static final String HOST = "sim";
  static final int MAX_WAITING_TASKS = 4;

  private static final long NOTICED_DEAD_MILLIS = 300;

  private final World world;
  private final NodeId id;
  private final int slots;
  private final String rack;
  private final SimProcess process;
  private final Map<AttemptId, SimTask> tasks = new LinkedHashMap<>();
  private final Set<AttemptId> everStarted = new HashSet<>();
  private final Set<QueryId> releasedQueries = new HashSet<>();
  private NodeStatus.State state = NodeStatus.State.ACTIVE;
  private long reports;
  private long cutOffUntil;
  private int slowdown = 1;
  private int slotsTakenByOthers;

  SimWorker(World world, NodeId id, int slots, String rack) {
    this.world = world;
    this.id = id;
    this.slots = slots;
    this.rack = rack;
    this.process = new SimProcess(world.clock());
    process.execute(this::heartbeat);
  }

  // Faults.

  /** The cluster manager soon notices. */
  void kill() {
    vanish();
    world.after(NOTICED_DEAD_MILLIS, () -> world.tellCoordinator(new NodeLeft(id)));
  }

  /** Only its lease tells. */
  void vanish() {
    process.kill();
    tasks.values().forEach(SimTask::changed);
  }

  void freeze(long millis) {
    process.freeze(millis);
  }

  void cutOff(long millis) {
    cutOffUntil = process.now() + millis;
  }

  void slowDown(int times) {
    slowdown = times;
  }

  /** Another coordinator's tasks hold this many slots, as the next report will say. */
  void lendToOthers(int taken) {
    slotsTakenByOthers = taken;
  }

  /** It exits when it has no task and keeps no output. */
  void drain() {
    state = NodeStatus.State.DRAINING;
  }

  /** As a worker does that has not heard from its coordinator for too long. */
  void forgetTasks() {
    List<SimTask> forgotten = List.copyOf(tasks.values());
    tasks.clear();
    forgotten.forEach(SimTask::release);
  }

  // The protocol.

  void receive(WorkerCommand command) {
    if (command instanceof StartTask start) {
      start(start.task());
    } else if (command instanceof AddProducers more && tasks.containsKey(more.attempt())) {
      tasks.get(more.attempt()).addProducers(more);
    } else if (command instanceof ReleaseTasks release) {
      release.attempts().forEach(this::release);
    } else if (command instanceof ReleaseQuery release) {
      releasedQueries.add(release.query());
      tasks.keySet().stream()
          .filter(a -> a.query().equals(release.query()))
          .toList()
          .forEach(this::release);
    }
  }

  void tell(WorkerEvent event) {
    world.network().send(this, world.coordinatorProcess(), () -> world.arrived(event));
  }

  void tellUntilAcknowledged(TaskUpdate update) {
    if (tasks.containsKey(update.attempt())) {
      world
          .network()
          .request(this, process, world.coordinatorProcess(), () -> world.arrived(update))
          .onFailure(unanswered -> tellUntilAcknowledged(update));
    }
  }

  /** Answers the reader when the attempt is ready. Hangs while this worker is frozen or cut off. */
  Future<SimTask> read(AttemptId attempt, SimProcess reader, Predicate<SimTask> ready) {
    Promise<SimTask> answer = Promise.promise();
    Runnable look =
        new Runnable() {
          @Override
          public void run() {
            SimTask task = tasks.get(attempt);
            if (process.isDead() || (!isCutOff() && (task == null || !task.isReadable()))) {
              reader.after(1, () -> answer.fail("The output is gone"));
            } else if (isCutOff() || process.isFrozen()) {
              reader.after(500, this);
            } else if (ready.test(task)) {
              reader.after(1 + world.random().nextInt(10), () -> answer.complete(task));
            } else {
              task.watch(() -> reader.execute(this));
            }
          }
        };
    reader.execute(look);
    return answer.future();
  }

  PageReader readPages(AttemptId attempt) {
    return new PageReader() {
      private boolean closed;

      @Override
      public Future<Chunk> next(int targetBytes) {
        return read(
                attempt,
                world.coordinatorProcess(),
                task -> task.hasUnreadPages() || task.isFinished())
            .compose(
                task ->
                    closed
                        ? Promise.<Chunk>promise().future()
                        : Future.succeededFuture(new Chunk(task.takePages(), task.isFinished())));
      }

      @Override
      public void close() {
        closed = true;
      }
    };
  }

  NodeId id() {
    return id;
  }

  int slots() {
    return slots;
  }

  int slowdown() {
    return slowdown;
  }

  SimProcess process() {
    return process;
  }

  boolean isCutOff() {
    return process.now() < cutOffUntil;
  }

  boolean isInService() {
    return !process.isDead() && state == NodeStatus.State.ACTIVE;
  }

  /** The attempts that run here, or whose output is kept. */
  Set<AttemptId> kept() {
    return process.isDead() ? Set.of() : tasks.keySet();
  }

  private void start(TaskSpec spec) {
    if (!releasedQueries.contains(spec.attempt().query()) && everStarted.add(spec.attempt())) {
      SimTask task = new SimTask(world, this, spec);
      tasks.put(spec.attempt(), task);
      world.began(task);
      task.advance();
    }
  }

  private void release(AttemptId attempt) {
    SimTask task = tasks.remove(attempt);
    if (task != null) {
      task.release();
    }
  }

  private void heartbeat() {
    if (state == NodeStatus.State.DRAINING && tasks.isEmpty()) {
      kill();
      return;
    }
    NodeStatus status =
        new NodeStatus(
            id,
            "http://" + HOST,
            rack,
            state,
            slots,
            0,
            0,
            1L << 30,
            0,
            0,
            new NodeStatus.Cores(id.value(), slots));
    tell(
        new WorkerReport(
            status,
            ++reports,
            slotsTakenByOthers,
            MAX_WAITING_TASKS,
            tasks.values().stream().filter(SimTask::isLive).map(SimTask::update).toList(),
            tasks.keySet().stream().map(AttemptId::query).distinct().toList()));
    process.after(WorkerRegistry.BEAT, this::heartbeat);
  }
}
