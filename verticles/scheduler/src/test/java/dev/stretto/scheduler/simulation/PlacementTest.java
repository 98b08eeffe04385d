package dev.stretto.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.SplitGroup.Affinity;
import dev.stretto.scheduler.cluster.Locality;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which worker gets a task, and which query gets a slot. */
class PlacementTest extends Scripted {
  @Test
  void tasksSpreadOverWorkersBeforeAnyIsFull() {
    world.addWorkers(3, 8);
    assertThat(byNode(scanAttempts(submitScan(SimTable.of(6, TASK)).succeeds())).values())
        .containsExactly(2L, 2L, 2L);
  }

  @Test
  void anotherQuerysLoadCounts() {
    world.addWorkers(2, 4);
    scansTake(10_000);
    SimClient pinned = submitScan(at(Affinity.HARD, "w0", 3));
    world.runFor(50);
    SimClient free = submitScan(SimTable.of(3, TASK)).succeeds();
    assertThat(byNode(scanAttempts(pinned))).containsOnlyKeys(new NodeId("w0"));
    assertThat(byNode(scanAttempts(free))).containsOnlyKeys(new NodeId("w1"));
  }

  @Test
  void roomThatAnotherCoordinatorFreesWakesAWaiter() {
    SimWorker shared = world.addWorkers(1, 4).get(0);
    shared.lendToOthers(2);
    world.runFor(1_000);
    scansTake(60_000);
    SimClient client = submitScan(SimTable.of(8, TASK));
    world.runFor(3_000);
    assertThat(scanAttempts(client)).hasSize(2);
    shared.lendToOthers(0);
    world.runFor(1_100);
    assertThat(scanAttempts(client)).hasSize(4);
  }

  @Test
  void hardAffinityWaitsForItsWorkerWithoutHoldingUpOtherSplits() {
    world.addWorkers(2, 1);
    SimTable table =
        SimTable.of(8, TASK)
            .lying(split -> new Locality(Affinity.HARD, List.of(split < 6 ? "w0" : "w1")));
    List<TaskStatus> attempts = scanAttempts(submitScan(table).succeeds());
    assertThat(byNode(attempts)).isEqualTo(Map.of(new NodeId("w0"), 6L, new NodeId("w1"), 2L));
    assertThat(attempts.get(1).createdAt()).isEqualTo(attempts.get(0).createdAt());
  }

  @Test
  void hardAffinityToAnAbsentWorkerFailsAndNamesIt() {
    world.addWorkers(2, 1);
    Failure failure = submitScan(at(Affinity.HARD, "elsewhere", 2)).fails();
    assertThat(failure.code()).isEqualTo(ErrorCode.NO_NODES_AVAILABLE);
    assertThat(failure.message()).contains("elsewhere");
  }

  @Test
  void softAffinityPrefersTheWorkerThenItsRackThenAny() {
    world.addWorker(2, "near");
    world.addWorker(2, "far");
    world.addWorker(2, "near");
    world.runFor(5);
    assertThat(scanAttempts(submitScan(at(Affinity.SOFT, "w2", 6)).succeeds()))
        .extracting(attempt -> attempt.node().value())
        .containsExactly("w2", "w2", "w0", "w0", "w1", "w1");
  }

  @Test
  void aWorkerThatJoinsMidQueryGetsWork() {
    world.addWorkers(1, 2);
    SimClient client = submitScan(SimTable.of(40, TASK));
    world.runFor(300);
    SimWorker late = world.addWorker(2, null);
    assertThat(byNode(scanAttempts(client.succeeds())).get(late.id())).isGreaterThan(10);
  }

  @Test
  void twoLongQueriesComeToShareTheSlotsEvenly() {
    world.addWorkers(2, 4);
    scansTake(900);
    SimClient first = submitScan(SimTable.of(400, TASK));
    world.runFor(2_000);
    SimClient second = submitScan(SimTable.of(400, TASK));
    world.runFor(5_000);
    assertThat(List.of(first, second))
        .allSatisfy(
            client ->
                assertThat(scanAttempts(client))
                    .filteredOn(attempt -> !attempt.state().isDone())
                    .hasSizeBetween(3, 5));
  }

  @Test
  void theOverdraftIsBounded() {
    world.addWorkers(1, 2);
    scansTake(10_000);
    List<SimClient> clients = Stream.generate(this::submitOneTask).limit(20).toList();
    world.runFor(100);
    assertThat(world.referee().starts()).hasSize(2 + SchedulerSettings.defaults().overdraftTasks());
    assertThat(clients.get(19).waits()).contains(WaitReason.SLOT);
    clients.forEach(SimClient::succeeds);
  }

  @Test
  void aDrainingWorkerGetsNothingNewWhileAnotherIsActive() {
    List<SimWorker> workers = world.addWorkers(2, 2);
    SimClient client = submitScan(SimTable.of(100, TASK));
    world.runFor(200);
    workers.get(0).drain();
    world.runFor(1_000);
    long heardAt = world.clock().now();
    assertThat(client.succeeds().attempts())
        .allMatch(attempt -> attempt.attempt() == 0)
        .noneMatch(
            attempt -> attempt.createdAt() > heardAt && attempt.node().equals(workers.get(0).id()));
    world.runFor(2_000);
    assertThat(world.losses()).containsExactly(workers.get(0).id());
  }

  @Test
  void theLastWorkerFinishesItsQueriesWhileItDrains() {
    SimWorker only = world.addWorkers(1, 2).get(0);
    SimClient client = submitScan(SimTable.of(100, TASK));
    world.runFor(200);
    only.drain();
    assertThat(scanAttempts(client.succeeds())).hasSize(100);
  }

  @Test
  void measuringTheCostPlacesEveryBatch() {
    assertThat(SchedulingCost.measure(10, 8_000).tasks()).isGreaterThanOrEqualTo(1_000);
  }

  private static SimTable at(Affinity affinity, String location, int splits) {
    return SimTable.of(splits, TASK).lying(split -> new Locality(affinity, List.of(location)));
  }
}
