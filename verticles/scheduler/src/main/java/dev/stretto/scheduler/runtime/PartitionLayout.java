package dev.stretto.scheduler.runtime;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Session;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.task.TaskOutput;
import java.util.List;
import java.util.Map;

/** What each task of a partitioned stage reads. There is always at least one task. */
public record PartitionLayout(List<Partition> partitions, List<PlanChange> changes) {
  /** One task's share of every remote source of the fragment, the replicated ones included. */
  public record Partition(Map<SourceId, Share> inputs) {}

  /** Some buckets of every {@code step}th producer, counting from task number {@code first}. */
  public record Share(List<Integer> buckets, int first, int step) {
    public boolean reads(int producerTaskNumber) {
      return producerTaskNumber % step == first;
    }
  }

  /**
   * @param finished the output of each finished materialized stage, by task number
   */
  public static PartitionLayout of(
      Stage stage,
      QueryPlan plan,
      Map<StageId, List<TaskOutput>> finished,
      Session session,
      ClusterShape cluster) {
    return new BucketPacking(stage, plan, finished, session, cluster).layout();
  }
}
