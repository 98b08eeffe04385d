package dev.stretto.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Split;
import dev.stretto.model.task.TaskSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How stages are cut into tasks, and in what order they run. */
class StageSchedulingTest extends Scripted {
  private static final String POLICY = "execution_policy";

  @Test
  void aScanWithNoSplitsStillGetsOneTask() {
    world.addWorkers(2, 2);
    assertThat(scanAttempts(submitScan(SimTable.of(0, 0)).succeeds())).hasSize(1);
  }

  @Test
  void aTinyTableGetsSeveralTasksEvenOnOneSlot() {
    world.addWorkers(1, 1);
    assertThat(scanAttempts(submitScan(SimTable.of(4, 100)).succeeds()))
        .extracting(TaskStatus::splits)
        .containsExactly(2, 2);
  }

  @Test
  void aScanThatBuildsGetsOneTaskForEachSlot() {
    world.addWorkers(2, 2);
    Stage build = scanStage(SimTable.of(1, MB));
    Stage probe =
        plans.stage(
            Distribution.SOURCE,
            plans.join(plans.scan(SimTable.of(100, 8 * MB)), plans.broadcast(build)));
    SimClient client = world.submit(plans.gathered(probe)).succeeds();
    assertThat(client.attempts(probe))
        .extracting(TaskStatus::splits)
        .containsExactly(25, 25, 25, 25);
    assertThat(firstStart(client, probe)).isGreaterThanOrEqualTo(lastEnd(client, build));
  }

  @Test
  void batchesAreBoundedAndShrinkTowardTheEnd() {
    world.addWorkers(1, 2);
    List<Integer> sizes =
        scanAttempts(submitScan(SimTable.of(512, 4 * MB)).succeeds()).stream()
            .map(TaskStatus::splits)
            .toList();
    assertThat(sizes).startsWith(64).endsWith(16).isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void aMetLimitCancelsTheScanBeforeMostSplitsStart() {
    world.addWorkers(4, 4);
    Stage scan = scanStage(SimTable.of(1_000, MB));
    plans.stage(Distribution.SINGLE, plans.limit(plans.read(scan)), 1, false, false);
    SimClient client = world.submit(plans.plan()).succeeds();
    assertThat(client.latest(scan).state()).isEqualTo(StageState.CANCELED);
    assertThat(client.attempts(scan).stream().mapToInt(TaskStatus::splits).sum()).isLessThan(8);
  }

  @Test
  void underALimitThatIsNotMetBatchesDouble() {
    world.addWorkers(1, 1);
    Stage scan = scanStage(SimTable.of(1_000, 1).withRows(0));
    plans.stage(Distribution.SINGLE, plans.limit(plans.read(scan)), 1, false, false);
    assertThat(world.submit(plans.plan()).succeeds().attempts(scan))
        .extracting(TaskStatus::splits)
        .startsWith(1, 2, 4, 8, 16);
  }

  @Test
  void aGroupedTaskGetsBothTablesSplitsForEachOfItsGroups() {
    world.addWorkers(2, 2);
    Scan orders = plans.groupedScan(SimTable.of(12, MB));
    Scan lines = plans.groupedScan(SimTable.of(12, MB));
    plans.stage(Distribution.GROUPED, plans.join(lines, orders));
    world.submit(plans.plan()).succeeds();
    assertThat(world.referee().starts())
        .hasSize(4)
        .allSatisfy(
            task -> assertThat(groupsOf(task, lines)).hasSize(3).isEqualTo(groupsOf(task, orders)));
  }

  @Test
  void writersAreAddedOnlyAsTheDataGrows() {
    world.addWorkers(2, 2);
    assertThat(writersFor(SimTable.of(20, TASK).withRows(10))).isEqualTo(1);
    assertThat(writersFor(SimTable.of(20, TASK).withRows(20 * MB / SimTask.ROW_BYTES)))
        .isEqualTo(4);
  }

  @Test
  void phasedHoldsTheProbeSideUntilTheBuildSideIsScheduled() {
    world.addWorkers(1, 2);
    Stage probe = shuffled(SimTable.of(8, TASK), false);
    Stage build = shuffled(SimTable.of(8, TASK), false);
    QueryPlan plan =
        plans.gathered(
            plans.stage(
                Distribution.PARTITIONED, plans.join(plans.read(probe), plans.read(build))));

    SimClient phased = world.submit(plan, Map.of(POLICY, "phased")).succeeds();
    assertThat(firstStart(phased, probe)).isGreaterThanOrEqualTo(lastStart(phased, build));
    assertThat(phased.latest(probe).waitMillis()).containsKey(WaitReason.EARLIER_PHASE);

    SimClient eager = world.submit(plan, Map.of(POLICY, "all-at-once")).succeeds();
    assertThat(firstStart(eager, probe)).isLessThan(lastStart(eager, build));

    SimClient adaptive =
        world.submit(plan, Map.of("max_stage_count_for_eager_scheduling", "3")).succeeds();
    assertThat(adaptive.latest(probe).waitMillis()).containsKey(WaitReason.EARLIER_PHASE);
  }

  @Test
  void sectionsRunDepthFirstUnderTheirCap() {
    world.addWorkers(4, 4);
    Stage leftLeaf = shuffled(SimTable.of(2, MB), true);
    Stage left =
        plans.stage(Distribution.PARTITIONED, plans.aggregate(plans.read(leftLeaf)), 4, true, true);
    Stage right = shuffled(SimTable.of(2, MB), true);
    plans.stage(Distribution.PARTITIONED, plans.union(plans.read(left), plans.read(right)));
    SimClient client =
        world.submit(plans.plan(), Map.of("max_concurrent_materializations", "1")).succeeds();
    assertThat(firstStart(client, left)).isGreaterThanOrEqualTo(lastEnd(client, leftLeaf));
    assertThat(firstStart(client, right)).isGreaterThanOrEqualTo(lastEnd(client, left));
    assertThat(client.latest(right).waitMillis()).containsKey(WaitReason.MATERIALIZATION_LIMIT);
  }

  @Test
  void aStageWithTwoReadersRunsOnce() {
    world.addWorkers(2, 2);
    Stage shared = shuffled(SimTable.of(4, TASK), true);
    Stage first =
        plans.stage(Distribution.PARTITIONED, plans.aggregate(plans.read(shared)), 4, true, true);
    plans.stage(Distribution.PARTITIONED, plans.union(plans.read(first), plans.read(shared)));
    assertThat(world.submit(plans.plan()).succeeds().attempts(shared)).hasSize(4);
  }

  @Test
  void aSlowClientHoldsBackTheScan() {
    world.addWorkers(1, 2);
    Stage scan = scanStage(SimTable.of(200, TASK).withRows(32 * MB / SimTask.ROW_BYTES));
    plans.stage(Distribution.SINGLE, plans.read(scan));
    SimClient client = world.submit(plans.plan()).pausing(60_000);
    world.runFor(50_000);
    assertThat(client.attempts(scan)).hasSizeLessThan(50);
    assertThat(client.latest(scan).waitingFor()).isEqualTo(WaitReason.SLOW_CONSUMER);
    assertThat(client.waits()).contains(WaitReason.SLOW_CLIENT);
    client.pausing(0).succeeds();
  }

  @Test
  void withOneWorkerOutputIsReleasedAsSoonAsItHasBeenRead() {
    SimWorker worker = world.addWorkers(1, 2).get(0);
    Stage scan = shuffled(SimTable.of(4, TASK), true);
    Stage middle =
        plans.stage(Distribution.PARTITIONED, plans.aggregate(plans.read(scan)), 1, true, true);
    QueryPlan plan = plans.gathered(middle);
    SimClient client = world.submit(plan);
    awaitWorkerRunning(client, plan.root());
    assertThat(worker.kept())
        .extracting(AttemptId::stage)
        .contains(middle.id())
        .doesNotContain(scan.id());
    client.succeeds();
  }

  private int writersFor(SimTable table) {
    PlanBuilder own = world.plans();
    Stage writers =
        own.stage(
            Distribution.SCALED,
            own.write(own.read(own.stage(Distribution.SOURCE, own.scan(table)))));
    return world.submit(own.plan()).succeeds().attempts(writers).size();
  }

  private static List<String> groupsOf(TaskSpec task, Scan scan) {
    return task.splits().stream()
        .filter(split -> split.scan().equals(scan.id()))
        .map(Split::detail)
        .toList();
  }
}
