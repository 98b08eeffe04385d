package dev.stretto.worker;

import dev.stretto.catalog.Catalogs;
import dev.stretto.engine.instance.Engine;
import dev.stretto.exchange.Exchange;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.ClusterEvent;
import dev.stretto.model.message.ClusterEvent.CoordinatorAlive;
import dev.stretto.model.message.Message;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.settings.WorkerSettings;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.worker.slot.Slots;
import dev.stretto.worker.task.Facilities;
import dev.stretto.worker.task.Task;
import dev.stretto.worker.task.WarmUp;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the tasks of any number of coordinators, and tells each how its own are doing. */
public final class WorkerVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerVerticle.class);
  private static final long BEAT_MILLIS = 1_000;

  /** While there are tasks. A change that lasts less than this is never reported. */
  private static final long GLANCE_MILLIS = 25;

  private static final long STOP_SECONDS = 5;

  /** DuckDB recurses on the task's stack, and running out of it there would kill the process. */
  private static final long STACK_BYTES = 32 << 20;

  private record Activity(TaskState state, @Nullable WaitReason waitingFor) {}

  private final NodeId node;
  private final WorkerSettings settings;
  private final Facilities facilities;
  private final ExecutorService threads;
  private final TaskTable tasks;
  private final SharedCores cores = new SharedCores();
  private final Map<NodeId, CoordinatorLink> coordinators = new HashMap<>();
  private final Map<Task, Activity> seen = new HashMap<>();
  private final Map<Task, Activity> reported = new HashMap<>();
  private final Promise<Void> drained = Promise.promise();
  private NodeStatus.State state = NodeStatus.State.ACTIVE;
  private long version;
  private boolean glancing;

  public WorkerVerticle(
      NodeId node, WorkerSettings settings, Engine engine, Exchange exchange, Catalogs catalogs) {
    this.node = node;
    this.settings = settings;
    Slots slots = new Slots(settings.slots(), settings.maxWaitingTasks(), System::nanoTime);
    facilities = new Facilities(engine, exchange, catalogs, slots);
    threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            WorkerVerticle::newThread);
    tasks = new TaskTable(facilities, threads, new Listener());
    exchange.spillTo(engine::spillFolder);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "stretto-task", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public Future<?> start() {
    WarmUp.start(vertx, facilities, threads);
    scheduleBeat();
    EventBus bus = vertx.eventBus();
    bus.<Message>localConsumer(Addresses.MEMBERSHIP, message -> onClusterEvent(message.body()));
    return Future.all(
            bus.<Message>consumer(
                    Addresses.worker(node),
                    message -> {
                      onCommand(message.body());
                      message.reply(new Message.Ack());
                    })
                .completion(),
            bus.<Message>consumer(Addresses.COORDINATORS, message -> onClusterEvent(message.body()))
                .completion())
        .onSuccess(ready -> bus.publish(Addresses.WORKERS, new ClusterEvent.WorkerJoined(node)));
  }

  /**
   * Asks coordinators to send no more tasks. Completes when the worker has no task and keeps no
   * output. May be called from any thread.
   */
  public Future<Void> drain() {
    context.runOnContext(
        now -> {
          if (state == NodeStatus.State.ACTIVE) {
            state = NodeStatus.State.DRAINING;
            coordinators.keySet().forEach(this::report);
            checkDrained();
          }
        });
    return drained.future();
  }

  @Override
  public Future<?> stop() {
    state = NodeStatus.State.GONE;
    // This process's own coordinator is stopping too.
    coordinators.remove(node);
    coordinators.keySet().forEach(this::report);
    coordinators.clear();
    tasks.queries().forEach(tasks::release);
    threads.shutdown();
    return vertx.executeBlocking(
        () -> threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS), false);
  }

  private void onCommand(Message message) {
    if (message instanceof ClusterEvent.DrainRequested) {
      vertx.eventBus().publish(Addresses.MEMBERSHIP, message, Bus.LOCAL);
    } else if (message instanceof WorkerCommand command && state != NodeStatus.State.GONE) {
      if (command instanceof WorkerCommand.StartTask start) {
        link(start.task().attempt().query().coordinator());
      }
      tasks.apply(command);
      scheduleGlance();
      checkDrained();
    }
  }

  private void onClusterEvent(Message event) {
    if (event instanceof CoordinatorAlive alive && state != NodeStatus.State.GONE) {
      facilities.catalogs().learn(alive.catalogs());
      boolean known = coordinators.containsKey(alive.node());
      link(alive.node()).heard();
      if (!known) {
        report(alive.node());
      }
    } else if (event instanceof ClusterEvent.NodeLeft left) {
      reap(left.node(), "has left");
    }
  }

  private CoordinatorLink link(NodeId coordinator) {
    return coordinators.computeIfAbsent(
        coordinator, id -> new CoordinatorLink(vertx.eventBus(), id, node, this::onAcknowledged));
  }

  private void reap(NodeId coordinator, String why) {
    if (coordinators.remove(coordinator) != null) {
      LOG.info(
          "Coordinator {} {}; dropping queries {}", coordinator, why, tasks.queriesOf(coordinator));
    }
    tasks.reap(coordinator);
    checkDrained();
  }

  /**
   * A failed task's readers are failed only now, so that the scheduler hears the real cause first.
   */
  private void onAcknowledged(TaskUpdate last) {
    if (last.state() == TaskState.FAILED) {
      tasks.release(last.attempt());
    }
    checkDrained();
  }

  /**
   * Silence is counted in beats, each timed from the last, so this process's own stall is one beat.
   */
  private void scheduleBeat() {
    vertx.setTimer(
        BEAT_MILLIS,
        id -> {
          scheduleBeat();
          // A late reader or command can leave a trace of a query whose coordinator has been
          // reaped.
          tasks.queries().forEach(query -> link(query.coordinator()));
          for (NodeId coordinator : List.copyOf(coordinators.keySet())) {
            if (link(coordinator).beat() * BEAT_MILLIS > settings.coordinatorTimeout().toMillis()) {
              reap(coordinator, "has gone silent");
            } else {
              report(coordinator);
            }
          }
          checkDrained();
        });
  }

  private void scheduleGlance() {
    if (!glancing && !tasks.live().isEmpty()) {
      glancing = true;
      vertx.setTimer(GLANCE_MILLIS, id -> glance());
    }
  }

  private void glance() {
    glancing = false;
    scheduleGlance();
    facilities.slots().reconsider();
    for (Task task : tasks.live()) {
      Activity now = new Activity(task.state(), task.waitingFor());
      if (task.isCancelled()) {
        task.cancel();
      } else if (now.equals(seen.put(task, now)) && !now.equals(reported.get(task))) {
        sendProgress(task);
      }
    }
    coordinators.forEach(
        (id, link) -> {
          if (link.reportedSlotsOfOthers() != facilities.slots().takenByOthersThan(id)) {
            report(id);
          }
        });
  }

  private void sendProgress(Task task) {
    CoordinatorLink link = coordinators.get(task.id().query().coordinator());
    if (link != null) {
      progressOf(task).ifPresent(link::send);
    }
  }

  /** Empty for a task that has just ended, whose final update is on its way to this context. */
  private Optional<TaskUpdate> progressOf(Task task) {
    TaskUpdate update = task.update(++version);
    if (update.state().isDone() || task.isCancelled()) {
      return Optional.empty();
    }
    reported.put(task, new Activity(update.state(), update.waitingFor()));
    return Optional.of(update);
  }

  private void exited(Task task) {
    tasks.exited(task);
    seen.remove(task);
    reported.remove(task);
    CoordinatorLink link = coordinators.get(task.id().query().coordinator());
    if (link != null) {
      link.deliver(task.update(++version));
    }
    checkDrained();
  }

  private void report(NodeId coordinator) {
    Slots slots = facilities.slots();
    Exchange exchange = facilities.exchange();
    NodeStatus status =
        new NodeStatus(
            node,
            exchange.uri(),
            settings.rack(),
            state,
            settings.slots(),
            slots.runningTasks(),
            slots.waitingTasks(),
            settings.memory().bytes(),
            exchange.outputs().memoryBytes(),
            exchange.outputs().spilledBytes(),
            cores.at(exchange.uri()));
    List<TaskUpdate> live =
        tasks.live().stream()
            .filter(task -> task.id().query().coordinator().equals(coordinator))
            .flatMap(task -> progressOf(task).stream())
            .toList();
    link(coordinator)
        .send(
            new WorkerReport(
                status,
                ++version,
                slots.takenByOthersThan(coordinator),
                settings.maxWaitingTasks(),
                live,
                tasks.queriesOf(coordinator)));
  }

  private void checkDrained() {
    if (state == NodeStatus.State.DRAINING
        && tasks.holdsNothing()
        && coordinators.values().stream().noneMatch(CoordinatorLink::owesUpdates)) {
      drained.tryComplete();
    }
  }

  private final class Listener implements Task.Listener {
    @Override
    public void onFirstOutput(Task task) {
      context.runOnContext(now -> sendProgress(task));
    }

    @Override
    public void onExit(Task task) {
      context.runOnContext(now -> exited(task));
    }
  }
}
