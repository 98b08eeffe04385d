package dev.stretto.worker;

import static dev.stretto.worker.Fragments.N;
import static dev.stretto.worker.Fragments.SOURCE;
import static dev.stretto.worker.Fragments.dividingByZeroAt;
import static dev.stretto.worker.Fragments.endless;
import static dev.stretto.worker.Fragments.literal;
import static dev.stretto.worker.Fragments.numbers;
import static dev.stretto.worker.Fragments.remote;
import static dev.stretto.worker.Fragments.sum;
import static dev.stretto.worker.TestCoordinator.spec;
import static dev.stretto.worker.TestCoordinator.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.exchange.Exchange;
import dev.stretto.exchange.page.PageFormat;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseTasks;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Domain;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec.Room;
import dev.stretto.model.type.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What tasks compute, and how they end. */
class TaskTest extends WorkerFixture {
  @Test
  void aTinyResultRidesOnTheFinalUpdate() {
    AttemptId id = coordinator.newQuery();
    coordinator.start(node, spec(id, sum(numbers(2)), OutputLayout.UNDIVIDED, Room.WIDE, true));

    assertThat(values(awaitOutput(id).inline().get(0))).containsExactly(4950L);
  }

  @Test
  void hashedRowsMeetAcrossNodesThroughSpilledBuffers() {
    TestNode cramped = addNode(new Exchange.Limits(100_000, 1 << 30), Duration.ofMinutes(5));
    AttemptId root = coordinator.newQuery();
    OutputLayout layout = new OutputLayout(List.of(N), 3, List.of(N));
    AttemptId near =
        coordinator.start(node, spec(task(root, 0), numbers(5), layout, Room.ONE_SLOT, false));
    AttemptId far =
        coordinator.start(cramped, spec(task(root, 1), numbers(5), layout, Room.ONE_SLOT, false));
    TaskOutput made = awaitOutput(near);
    assertThat(made.summaries())
        .containsExactly(new Domain(literal(0), literal(99_999), null, false));
    assertThat(coordinator.awaitEnd(far).stats().spilledBytes()).isPositive();

    List<Long> keys = new ArrayList<>();
    for (int bucket = 0; bucket < 3; bucket++) {
      PlanNode distinct = new PlanNode.Aggregate(remote(), List.of(N), List.of());
      AttemptId id = task(root, 2 + bucket);
      coordinator.start(
          node, spec(id, distinct, sealed(bucket, node.locate(near), cramped.locate(far))));
      assertThat(coordinator.awaitEnd(id).stats().inputRows())
          .isEqualTo(2 * made.bucketRows().get(bucket));
      keys.addAll(read(node, id));
    }
    assertThat(keys.stream().sorted().toList())
        .isEqualTo(LongStream.range(0, 100_000).boxed().toList());
  }

  @Test
  void aConsumerLendsTheOnlySlotToItsProducersAndKeepsTheirOrder() {
    SortKey descending = new SortKey(N, true, false);
    AttemptId root = coordinator.newQuery();
    coordinator.start(node, spec(root, remote(descending), unsealed()));
    coordinator.awaitUpdate(root, update -> update.waitingFor() == WaitReason.INPUT_DATA);

    for (int i = 1; i >= 0; i--) {
      coordinator.send(
          node,
          new AddProducers(root, SOURCE, i, List.of(node.locate(task(root, i))), i == 1 ? 2 : -1));
      coordinator.start(
          node, spec(task(root, i), new PlanNode.Sort(numbers(4), List.of(descending))));
    }

    assertThat(read(node, root))
        .isEqualTo(LongStream.range(0, 20_000).map(i -> 9_999 - i / 2).boxed().toList());
    assertThat(coordinator.awaitEnd(root).stats().waitMillis()).isPositive();
  }

  @Test
  void aSatisfiedLimitEndsWithoutTheRestOfItsInput() {
    AttemptId root = coordinator.newQuery();
    AttemptId producer = coordinator.start(node, spec(task(root, 0), numbers(5)));
    TaskInput neverSealed =
        new TaskInput(SOURCE, List.of(0), List.of(node.locate(producer)), false);
    coordinator.start(node, spec(root, new PlanNode.Limit(remote(), 0, 5), neverSealed));

    assertThat(awaitOutput(root).bucketRows()).containsExactly(5L);
  }

  @Test
  void aTaskParksForItsClientAndLendsItsSlot() {
    AttemptId id = coordinator.newQuery();
    coordinator.start(node, spec(id, numbers(7), OutputLayout.UNDIVIDED, Room.ONE_SLOT, true));
    TaskUpdate parked =
        coordinator.awaitUpdate(id, update -> update.waitingFor() == WaitReason.SLOW_CLIENT);
    assertThat(parked.hasOutput()).isTrue();
    awaitOutput(coordinator.start(node, spec(task(id, 0), numbers(1))));

    AtomicLong rows = new AtomicLong();
    forEachPage(
        node,
        id,
        page -> {
          rows.addAndGet(PageFormat.rows(page));
          assertThat(node.exchange().outputs().memoryBytes()).isLessThan(9 << 20);
        });
    assertThat(rows).hasValue(10_000_000);
    assertThat(awaitOutput(id).inline()).isNull();
  }

  @Test
  void anErrorAfterSomeRowsFailsTheTaskAndThenItsReader() {
    AttemptId root = coordinator.newQuery();
    AttemptId source =
        coordinator.start(
            node,
            spec(
                task(root, 0),
                new PlanNode.Sort(numbers(5), List.of(new SortKey(N, false, false)))));
    AttemptId failing = task(root, 1);
    coordinator.start(node, spec(root, sum(remote()), sealed(0, node.locate(failing))));
    coordinator.start(
        node, spec(failing, dividingByZeroAt(90_000, remote()), sealed(0, node.locate(source))));

    TaskUpdate cause = coordinator.awaitEnd(failing);
    TaskUpdate effect = coordinator.awaitEnd(root);
    assertThat(cause.failure().code()).isEqualTo(ErrorCode.DIVISION_BY_ZERO);
    assertThat(cause.hasOutput()).isTrue();
    assertThat(cause.lostInput()).isNull();
    assertThat(effect.lostInput()).isEqualTo(failing);
    assertThat(effect.failure().code()).isEqualTo(ErrorCode.PAGE_TRANSPORT_ERROR);
    assertThat(effect.version()).isGreaterThan(cause.version());
  }

  @Test
  void tooMuchOutputFailsThatQueryAlone() {
    TestNode cramped = addNode(new Exchange.Limits(100_000, 100_000), Duration.ofMinutes(5));
    AttemptId large = coordinator.start(cramped, spec(coordinator.newQuery(), numbers(6)));

    assertThat(coordinator.awaitEnd(large).failure().code())
        .isEqualTo(ErrorCode.EXCEEDED_SPILL_LIMIT);
    awaitOutput(coordinator.start(cramped, spec(coordinator.newQuery(), numbers(3))));
  }

  @Test
  void runningOutOfMemoryIsNamedAndAnAggregateThatCanSpillFinishes() {
    Expr.Symbol all = new Expr.Symbol("everything", Type.array(Type.BIGINT));
    PlanNode list =
        new PlanNode.Aggregate(
            numbers(9), List.of(), List.of(AggregateCall.of(all, "array_agg", N)));
    AttemptId greedy = coordinator.start(node, spec(coordinator.newQuery(), list));
    assertThat(coordinator.awaitEnd(greedy).failure().code())
        .isEqualTo(ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT);

    PlanNode distinct = sum(new PlanNode.Aggregate(numbers(7), List.of(N), List.of()));
    AttemptId large = coordinator.newQuery();
    coordinator.start(node, spec(large, distinct, OutputLayout.UNDIVIDED, Room.ALONE, false));
    awaitOutput(large);
    assertThat(read(node, large)).containsExactly(49_999_995_000_000L);
  }

  @Test
  void aShortQueryRunsWhileALongOneHoldsEverySlot() {
    AttemptId running = coordinator.start(node, spec(coordinator.newQuery(), endless()));
    AttemptId queued = coordinator.start(node, spec(task(running, 0), endless()));

    awaitOutput(coordinator.start(node, spec(coordinator.newQuery(), numbers(1))));

    assertThat(coordinator.awaitUpdate(queued, update -> true).waitingFor())
        .isEqualTo(WaitReason.SLOT);
    coordinator.send(node, new ReleaseQuery(running.query()));
    assertThat(coordinator.awaitEnd(running).state()).isEqualTo(TaskState.CANCELED);
    assertThat(coordinator.awaitEnd(queued).state()).isEqualTo(TaskState.CANCELED);
  }

  /** Other tasks' round trips stand in for pauses, so the cancel lands in every phase. */
  @Test
  void cancelStopsATaskWhereverItIs() {
    Random random = new Random(7);
    TestNode other = addNode(ROOMY, Duration.ofMinutes(5));
    AttemptId rows = coordinator.start(other, spec(coordinator.newQuery(), numbers(5)));
    TaskInput open = new TaskInput(SOURCE, List.of(0), List.of(other.locate(rows)), false);
    for (int round = 0; round < 60; round++) {
      AttemptId id = coordinator.newQuery();
      Room room = round % 2 == 0 ? Room.ONE_SLOT : Room.WIDE;
      coordinator.start(
          node,
          switch (round % 3) {
            case 0 -> spec(id, endless(), OutputLayout.UNDIVIDED, room, false);
            case 1 -> spec(id, numbers(16), OutputLayout.UNDIVIDED, room, true);
            default -> spec(id, remote(), open);
          });
      for (int pauses = random.nextInt(6); pauses > 0; pauses--) {
        awaitOutput(coordinator.start(other, spec(coordinator.newQuery(), numbers(1))));
      }
      coordinator.send(node, new ReleaseTasks(List.of(id)));
      assertThat(coordinator.awaitEnd(id).state()).isEqualTo(TaskState.CANCELED);
    }
  }
}
