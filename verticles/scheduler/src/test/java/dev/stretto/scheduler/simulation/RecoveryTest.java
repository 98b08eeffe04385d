package dev.stretto.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.model.task.TaskSpec.Room;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What each fault costs a query. Every success is checked for the right answer. */
class RecoveryTest extends Scripted {
  @Test
  void onlyTheLostWorkRunsAgain() {
    SimWorker victim = world.addWorkers(3, 2).get(0);
    SimClient client = submitScan(SimTable.of(60, TASK));
    world.after(500, victim::kill);
    List<TaskStatus> attempts = scanAttempts(client.succeeds());
    Set<Integer> lost =
        attempts.stream()
            .filter(attempt -> attempt.node().equals(victim.id()))
            .map(TaskStatus::id)
            .collect(Collectors.toSet());
    assertThat(attempts)
        .filteredOn(attempt -> attempt.attempt() > 0)
        .isNotEmpty()
        .allMatch(retry -> lost.contains(retry.id()));
  }

  @Test
  void rerunningAnUnrepeatableTaskVoidsItsFinishedReaders() {
    assertThat(readersRunAgainWhenProducersAreRepeatable(false)).isEqualTo(3);
  }

  @Test
  void rerunningARepeatableTaskLeavesItsFinishedReadersAlone() {
    assertThat(readersRunAgainWhenProducersAreRepeatable(true)).isEqualTo(1);
  }

  @Test
  void aFrozenWorkerIsNoticedWithinTenSecondsAndServesAgainWhenItWakes() {
    SimWorker frozen = world.addWorkers(2, 1).get(0);
    scansTake(3_000);
    SimClient client = submitScan(SimTable.of(30, TASK));
    world.runFor(1_000);
    frozen.freeze(15_000);
    world.runFor(10_000);
    assertThat(world.losses()).containsExactly(frozen.id());
    assertThat(scanAttempts(client.succeeds()))
        .anyMatch(
            attempt -> attempt.node().equals(frozen.id()) && attempt.state() == TaskState.FINISHED);
    world.checkAllCameBack();
  }

  @Test
  void aWorkerThatWakesOnlyToLeaveIsNotTakenBack() {
    SimWorker ghost = world.addWorkers(2, 1).get(0);
    ghost.freeze(12_000);
    world.runFor(12_500);
    ghost.vanish();
    assertThat(byNode(submitScan(SimTable.of(8, TASK)).succeeds().attempts()))
        .doesNotContainKey(ghost.id());
  }

  @Test
  void aSilentWorkerGetsNoNewTaskBeforeItsLeaseRunsOut() {
    SimWorker frozen = world.addWorkers(2, 1).get(0);
    frozen.freeze(60_000);
    world.runFor(3_500);
    assertThat(byNode(submitScan(SimTable.of(8, TASK)).succeeds().attempts()))
        .doesNotContainKey(frozen.id());
    assertThat(world.losses()).isEmpty();
  }

  @Test
  void aWorkerThatWasOvertakenSitsOutAndIsThenTriedAgain() {
    SimWorker slow = world.addWorkers(3, 1).get(0);
    slow.slowDown(100);
    scansTake(90);
    submitScan(SimTable.of(3, TASK)).succeeds();
    assertThat(byNode(submitScan(SimTable.of(9, TASK)).succeeds().attempts()))
        .doesNotContainKey(slow.id());
    slow.slowDown(1);
    world.runFor(6_000);
    assertThat(byNode(submitScan(SimTable.of(9, TASK)).succeeds().attempts()))
        .containsKey(slow.id());
  }

  @Test
  void aPauseOfTheCoordinatorCondemnsNobody() {
    world.addWorkers(3, 1);
    SimClient client = submitScan(SimTable.of(30, TASK));
    world.after(200, () -> world.coordinatorProcess().freeze(60_000));
    assertThat(client.succeeds().attempts()).allMatch(attempt -> attempt.attempt() == 0);
    assertThat(world.losses()).isEmpty();
  }

  @Test
  void aTaskThatItsWorkerHasForgottenRunsAgain() {
    SimWorker worker = world.addWorkers(1, 1).get(0);
    SimClient client = submitOneTask();
    world.after(20, worker::forgetTasks);
    assertThat(client.succeeds().attempts()).hasSize(2);
  }

  @Test
  void aUserErrorIsNotRetried() {
    world.addWorkers(2, 1);
    world.setFates(spec -> Fate.fails(ErrorCode.DIVISION_BY_ZERO));
    SimClient client = submitOneTask();
    assertThat(client.fails().code()).isEqualTo(ErrorCode.DIVISION_BY_ZERO);
    assertThat(client.attempts()).extracting(TaskStatus::state).containsExactly(TaskState.FAILED);
    assertThat(client.latest(client.plan().root()).state()).isEqualTo(StageState.FAILED);
  }

  @Test
  void aSectionsRetriesAreBounded() {
    world.addWorkers(2, 2);
    world.setFates(
        spec ->
            spec.attempt().attempt() == 0
                ? Fate.fails(ErrorCode.REMOTE_TASK_ERROR)
                : Fate.takes(3));
    assertThat(submitScan(SimTable.of(200, TASK)).fails().message())
        .contains("Gave up after 64 retries");
  }

  @Test
  void aTaskThatRanOutOfMemoryRunsAloneOnce() {
    world.addWorkers(1, 4);
    Fate outOfMemory = Fate.fails(ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT);
    world.setFates(spec -> spec.room() == Room.ALONE ? Fate.takes(3) : outOfMemory);
    submitOneTask().succeeds();
    world.setFates(spec -> outOfMemory);
    assertThat(submitOneTask().fails()).isEqualTo(outOfMemory.failure());
    assertThat(world.referee().starts())
        .extracting(TaskSpec::room)
        .containsExactly(Room.ONE_SLOT, Room.ALONE, Room.ONE_SLOT, Room.ALONE);
  }

  @Test
  void aTaskThatCrashesWorkersIsStoppedAfterThree() {
    world.addWorkers(8, 2);
    world.setFates(spec -> Fate.crash());
    assertThat(submitOneTask().fails().message()).contains("3 workers died");
    assertThat(world.losses()).hasSize(3);
  }

  @Test
  void aTaskThatCrashesWorkersIsNotGivenTheLastOne() {
    List<SimWorker> workers = world.addWorkers(3, 2);
    world.setFates(spec -> Fate.crash());
    assertThat(submitOneTask().fails().retriable()).isTrue();
    assertThat(workers).filteredOn(SimWorker::isInService).hasSize(1);
  }

  @Test
  void aTaskThatCrashesOnItsOwnDataIsNotGivenTheLastWorkerEither() {
    List<SimWorker> workers = world.addWorkers(3, 2);
    world.setFates(spec -> spec.attempt().task() == 4 ? Fate.crash() : Fate.takes(20));
    assertThat(submitScan(SimTable.of(12, TASK)).fails().retriable()).isTrue();
    assertThat(workers).filteredOn(SimWorker::isInService).hasSize(1);
  }

  @Test
  void anInnocentTaskThatWasHitTwiceRunsWhenASecondWorkerJoins() {
    List<SimWorker> workers = world.addWorkers(3, 3);
    scansTake(20_000);
    Stage scan = scanStage(SimTable.of(3, TASK));
    SimClient client = world.submit(plans.gathered(scan));
    world.runFor(1_500);
    workers.get(0).kill();
    world.runFor(1_500);
    world.worker(client.attempts(scan).get(3).node()).kill();
    world.runFor(25_000);
    world.addWorker(3, null);
    assertThat(client.succeeds().attempts(scan)).anyMatch(attempt -> attempt.attempt() == 2);
  }

  @Test
  void anInnocentQuerySurvivesKillAfterKill() {
    Deque<SimWorker> workers = new ArrayDeque<>(world.addWorkers(3, 2));
    scansTake(600);
    SimClient client = submitScan(SimTable.of(400, TASK));
    for (int kill = 0; kill < 12; kill++) {
      world.runFor(3_000);
      workers.removeFirst().kill();
      workers.addLast(world.addWorker(2, null));
    }
    assertThat(client.hasEnded()).as("%s", client.failure()).isFalse();
    client.succeeds();
  }

  @Test
  void losingATaskWhoseRowsTheClientHasIsARetriableError() {
    SimWorker worker = world.addWorkers(1, 1).get(0);
    scansTake(30_000);
    scanStage(SimTable.of(1, TASK));
    SimClient client = world.submit(plans.plan());
    world.runUntil(client::hasRows);
    world.addWorker(1, null);
    worker.kill();
    Failure failure = client.fails();
    assertThat(failure.retriable()).isTrue();
    assertThat(failure.message()).contains("was lost", "cannot be continued");
  }

  @Test
  void aTaskThatHasReadItsInputsOutlivesTheirWorkers() {
    List<SimWorker> workers = world.addWorkers(3, 1);
    world.setFates(spec -> Fate.takes(spec.feedsClient() ? 9_000 : 30));
    Stage scan = plans.stage(Distribution.SOURCE, plans.scan(SimTable.of(6, TASK)), 1, true, false);
    Stage root = plans.stage(Distribution.SINGLE, plans.read(scan));
    SimClient client = world.submit(plans.plan());
    SimWorker spared = awaitWorkerRunning(client, root);
    world.runFor(4_000);
    assertThat(client.hasRows()).isTrue();
    workers.stream().filter(worker -> worker != spared).forEach(SimWorker::kill);
    assertThat(client.succeeds().attempts()).allMatch(attempt -> attempt.attempt() == 0);
  }

  @Test
  void anEvenlyLoadedClusterDoesNotSpeculate() {
    world.addWorkers(4, 2);
    world.setFates(spec -> Fate.takes(5_000 + world.random().nextInt(10_000)));
    assertThat(submitScan(SimTable.of(50, TASK)).succeeds().attempts())
        .noneMatch(TaskStatus::speculative);
  }

  @Test
  void aHeavyTaskIsNotTakenForASlowOne() {
    world.addWorkers(5, 1);
    Scan heavy = plans.scan(SimTable.of(1, 20 * TASK));
    plans.stage(Distribution.SOURCE, plans.union(heavy, plans.scan(SimTable.of(8, 2 * TASK))));
    world.setFates(
        spec -> Fate.takes(spec.splits().get(0).scan().equals(heavy.id()) ? 30_000 : 3_000));
    assertThat(world.submit(plans.plan()).succeeds().attempts())
        .hasSize(9)
        .noneMatch(TaskStatus::speculative);
  }

  /** Kills one of three workers, each with a producer and a finished reader of all producers. */
  private long readersRunAgainWhenProducersAreRepeatable(boolean repeatable) {
    world.addWorkers(3, 1);
    Stage scan =
        plans.stage(Distribution.SOURCE, plans.scan(SimTable.of(3, TASK)), 3, true, repeatable);
    Stage readers =
        plans.stage(Distribution.PARTITIONED, plans.aggregate(plans.read(scan)), 1, true, true);
    QueryPlan plan = plans.gathered(readers);
    world.setFates(spec -> Fate.takes(spec.feedsClient() ? 900 : 90));
    SimClient client = world.submit(plan, Map.of("hash_partition_count", "3"));
    awaitWorkerRunning(client, plan.root()).kill();
    return client.succeeds().attempts(readers).stream()
        .filter(attempt -> attempt.attempt() > 0)
        .count();
  }
}
