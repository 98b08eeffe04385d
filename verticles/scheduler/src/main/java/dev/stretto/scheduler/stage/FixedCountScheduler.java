package dev.stretto.scheduler.stage;

import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.split.Batch;
import dev.stretto.scheduler.stage.StageInputs.Portion;
import io.vertx.core.Future;
import java.util.List;

/** A stage whose tasks are known when it starts: one for each partition, or just one. */
final class FixedCountScheduler implements StageScheduler {
  private final StageRun stage;
  private final List<List<Portion>> partitions;

  FixedCountScheduler(StageRun stage, List<List<Portion>> partitions) {
    this.stage = stage;
    this.partitions = partitions;
  }

  @Override
  public void schedule(StageExecution execution) {
    if (!stage.hasAllTasks()) {
      QueryContext query = stage.query();
      Future<Batch> listed =
          query.listings().splits(stage.plan().fragment().find(Scan.class)).all();
      query.turns().then(stage.waits().during(WaitReason.SPLIT_LISTING, listed), this::addTasks);
    }
  }

  private void addTasks(Batch scanned) {
    if (stage.hasAllTasks()) {
      return;
    }
    for (List<Portion> partition : partitions) {
      Work work =
          partitions.size() == 1
              ? new Work(scanned, Batch.EMPTY, partition)
              : new Work(Batch.EMPTY, scanned, partition);
      stage.countSplits(work.splitCount());
      stage.addTask(work);
    }
    stage.noMoreTasks();
  }
}
