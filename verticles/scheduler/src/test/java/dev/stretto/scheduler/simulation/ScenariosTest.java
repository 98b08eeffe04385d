package dev.stretto.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.StartTask;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that users of other schedulers have reported, each with its right outcome. */
class ScenariosTest extends Scripted {
  @Test
  void fiftySmallQueriesEndWhileALongOneHoldsEverySlot() {
    world.addWorkers(1, 2);
    world.setFates(spec -> Fate.takes(spec.feedsClient() ? 3 : 60_000));
    SimClient heavy = submitScan(SimTable.of(10, TASK));
    world.runFor(100);
    List<SimClient> small = Stream.generate(this::submitOneTask).limit(50).toList();
    small.forEach(SimClient::succeeds);
    assertThat(scanAttempts(heavy)).hasSize(2).noneMatch(attempt -> attempt.state().isDone());
    assertThat(small.get(49).waits()).contains(WaitReason.SLOT);
  }

  @Test
  void aStartThatIsLostAndThenUnacknowledgedIsResentAndRunsOnce() {
    SimWorker worker = world.addWorkers(1, 1).get(0);
    scansTake(900);
    List<WorkerCommand> starts = new ArrayList<>();
    world.dropCommands(
        command -> {
          if (command instanceof StartTask && starts.add(command) && starts.size() == 2) {
            worker.receive(command);
          }
          return command instanceof StartTask && starts.size() <= 2;
        });
    assertThat(submitOneTask().succeeds().attempts()).hasSize(1);
    assertThat(starts).hasSize(3);
  }

  @Test
  void completionNeverWaitsOnADeadWorker() {
    List<SimWorker> workers = world.addWorkers(3, 1);
    Stage scan = plans.stage(Distribution.SOURCE, plans.scan(SimTable.of(6, TASK)), 1, true, true);
    QueryPlan plan = plans.gathered(scan);
    world.setFates(spec -> Fate.takes(spec.feedsClient() ? 900 : 30));
    SimClient client = world.submit(plan);
    SimWorker root = awaitWorkerRunning(client, plan.root());
    world.runFor(300);
    workers.stream().filter(worker -> worker != root).forEach(SimWorker::vanish);
    client.succeeds();
    assertThat(world.losses()).as("not even noticed yet").isEmpty();
  }

  @ParameterizedTest(name = "killed after {0} ms")
  @ValueSource(ints = {0, 50})
  void withAllWorkersDeadAQueryFailsAfterABoundedWait(int millis) {
    List<SimWorker> workers = world.addWorkers(2, 1);
    SimClient client = submitScan(SimTable.of(8, TASK));
    world.after(millis, () -> workers.forEach(SimWorker::kill));
    assertThat(client.fails().code()).isEqualTo(ErrorCode.NO_NODES_AVAILABLE);
    assertThat(client.waits()).contains(WaitReason.NO_WORKERS);
    assertThat(client.millis()).isBetween(30_000L, 31_000L);
  }

  @Test
  void withAllWorkersDeadAQueryResumesWhenOneReturns() {
    List<SimWorker> workers = world.addWorkers(2, 1);
    SimClient client = submitScan(SimTable.of(8, TASK));
    world.after(200, () -> workers.forEach(SimWorker::vanish));
    world.after(25_000, () -> world.addWorker(1, null));
    assertThat(client.succeeds().waits()).contains(WaitReason.NO_WORKERS);
  }

  @Test
  void aQuerySubmittedBeforeAnyWorkerRunsWhenOneJoins() {
    SimClient client = submitScan(SimTable.of(8, TASK));
    world.after(1_000, () -> world.addWorker(2, null));
    assertThat(client.succeeds().waits()).contains(WaitReason.NO_WORKERS);
  }

  @Test
  void aFragmentThatEveryWorkerRejectsFailsWithTheRealError() {
    world.addWorkers(3, 1);
    Fate rejected = Fate.fails(ErrorCode.GENERIC_INTERNAL_ERROR);
    world.setFates(spec -> rejected);
    SimClient client = submitOneTask();
    assertThat(client.fails()).isEqualTo(rejected.failure());
    assertThat(client.attempts()).hasSize(1 + SchedulerSettings.defaults().taskRetries());
    assertThat(world.losses()).isEmpty();
    world.checkAllCameBack();
  }

  @ParameterizedTest(name = "in stage {0}")
  @ValueSource(ints = {0, 1, 2, 3})
  void losingOneOfThreeWorkersInAnyStageGivesTheSameRows(int stage) {
    world.addWorkers(3, 2);
    Stage probe = shuffled(SimTable.of(12, TASK), false);
    Stage build = shuffled(SimTable.of(12, TASK), true);
    QueryPlan plan =
        plans.gathered(
            plans.stage(
                Distribution.PARTITIONED, plans.join(plans.read(probe), plans.read(build))));
    SimClient client = world.submit(plan, Map.of("runtime_optimizer_enabled", "false"));
    awaitWorkerRunning(client, plan.stage(new StageId(stage))).kill();
    assertThat(client.succeeds().attempts()).anyMatch(attempt -> attempt.attempt() > 0);
  }

  @Test
  void aSmallQueryWaitsForNoTimer() {
    world.addWorkers(1, 1);
    scansTake(0);
    assertThat(submitOneTask().succeeds().millis()).as("one message each way").isEqualTo(2);
  }

  @Test
  void twentyThousandNearEmptySplitsKeepEverySlotBusy() {
    world.addWorkers(2, 2);
    scansTake(30);
    List<TaskStatus> attempts =
        scanAttempts(submitScan(SimTable.of(20_000, 10).withRows(1)).succeeds());
    Set<Long> ends = attempts.stream().map(TaskStatus::endedAt).collect(Collectors.toSet());
    assertThat(attempts).hasSizeLessThan(60);
    assertThat(attempts.subList(4, attempts.size()))
        .as("each starts as another ends")
        .allMatch(attempt -> ends.contains(attempt.createdAt()));
  }

  @Test
  void aSlowWorkersTaskIsDuplicatedAndOneAttemptCounts() {
    world.addWorkers(3, 1).get(0).slowDown(30);
    scansTake(900);
    SimClient client = submitScan(SimTable.of(9, TASK)).succeeds();
    assertThat(scanAttempts(client))
        .filteredOn(TaskStatus::speculative)
        .extracting(TaskStatus::state)
        .containsExactly(TaskState.FINISHED);
    assertThat(scanAttempts(client))
        .filteredOn(attempt -> attempt.state() == TaskState.FINISHED)
        .hasSize(9);
    assertThat(client.millis()).isLessThan(9_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"all-at-once", "phased"})
  void nestedJoinsFinishOnOneSlot(String policy) {
    world.addWorkers(1, 1);
    Stage joined = shuffled(SimTable.of(5, TASK), false);
    for (int depth = 0; depth < 4; depth++) {
      Stage build = shuffled(SimTable.of(5, TASK), false);
      joined =
          plans.stage(
              Distribution.PARTITIONED,
              plans.join(plans.read(joined), plans.read(build)),
              4,
              false,
              true);
    }
    Map<String, String> properties =
        Map.of("execution_policy", policy, "hash_partition_count", "4");
    assertThat(world.submit(plans.gathered(joined), properties).succeeds().attempts())
        .hasSize(5 * 5 + 4 * 4 + 1);
  }

  @Test
  void aSlowListingAlwaysProgresses() {
    world.addWorkers(1, 1);
    SimClient client = submitScan(SimTable.of(200, MB).listed(1, 200)).succeeds();
    assertThat(scanAttempts(client).get(0).endedAt())
        .as("long before the listing ends")
        .isLessThan(1_000);
    assertThat(client.waits()).contains(WaitReason.SPLIT_LISTING);
  }
}
