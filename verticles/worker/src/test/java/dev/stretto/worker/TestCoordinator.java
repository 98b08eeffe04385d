package dev.stretto.worker;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.ClusterEvent;
import dev.stretto.model.message.Message;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerEvent;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.model.task.TaskSpec.Room;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Plays a coordinator, and lets a test wait for what workers tell it. */
final class TestCoordinator {
  final NodeId id = NodeId.random();
  private final Vertx vertx;
  private final List<WorkerEvent> events = new ArrayList<>();
  private int queries;
  private int acksToDrop;

  TestCoordinator(Vertx vertx) {
    this.vertx = vertx;
    vertx
        .eventBus()
        .<WorkerEvent>consumer(
            Addresses.coordinator(id),
            message -> {
              if (record(message.body()) && message.replyAddress() != null) {
                message.reply(new Message.Ack());
              }
            });
  }

  private synchronized boolean record(WorkerEvent event) {
    events.add(event);
    notifyAll();
    return !(event instanceof TaskUpdate update && update.state().isDone() && acksToDrop-- > 0);
  }

  synchronized void dropNextAck() {
    acksToDrop = 1;
  }

  void announce() {
    vertx
        .eventBus()
        .publish(Addresses.COORDINATORS, new ClusterEvent.CoordinatorAlive(id, Catalogs.builtIn()));
  }

  AttemptId newQuery() {
    return new AttemptId(new QueryId("test_" + queries++ + "_" + id), new StageId(0), 0, 0);
  }

  static AttemptId task(AttemptId sibling, int task) {
    return new AttemptId(sibling.query(), new StageId(1), task, 0);
  }

  static TaskSpec spec(AttemptId attempt, PlanNode fragment, TaskInput... inputs) {
    return spec(attempt, fragment, OutputLayout.UNDIVIDED, Room.ONE_SLOT, false, inputs);
  }

  static TaskSpec spec(
      AttemptId attempt,
      PlanNode fragment,
      OutputLayout layout,
      Room room,
      boolean feedsClient,
      TaskInput... inputs) {
    return new TaskSpec(
        attempt, fragment, layout, List.of(), List.of(inputs), room, feedsClient, "UTC", 0);
  }

  void send(TestNode node, Message command) {
    vertx.eventBus().request(Addresses.worker(node.id()), command).await();
  }

  AttemptId start(TestNode node, TaskSpec task) {
    send(node, new WorkerCommand.StartTask(task));
    return task.attempt();
  }

  TaskUpdate awaitEnd(AttemptId attempt) {
    return awaitUpdate(attempt, update -> update.state().isDone());
  }

  TaskUpdate awaitUpdate(AttemptId attempt, Predicate<TaskUpdate> wanted) {
    return await(
        TaskUpdate.class, update -> update.attempt().equals(attempt) && wanted.test(update));
  }

  WorkerReport awaitReport(Predicate<WorkerReport> wanted) {
    return await(WorkerReport.class, wanted);
  }

  /** Takes the first such event, and forgets the reports before it. */
  private synchronized <E extends WorkerEvent> E await(Class<E> kind, Predicate<E> wanted) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    try {
      for (int next = 0; ; next++) {
        while (next == events.size()) {
          if (System.nanoTime() > deadline) {
            throw new AssertionError("The event did not come. These did: " + events);
          }
          TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        if (kind.isInstance(events.get(next)) && wanted.test(kind.cast(events.get(next)))) {
          E found = kind.cast(events.remove(next));
          events.subList(0, next).removeIf(WorkerReport.class::isInstance);
          return found;
        }
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
