package dev.stretto.scheduler.runtime;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.task.TaskOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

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
    int asked = session.get(SessionProperties.HASH_PARTITION_COUNT);
    int count = asked > 0 ? asked : Math.max(2, cluster.slots());
    List<Partition> partitions = new ArrayList<>();
    for (int task = 0; task < count; task++) {
      int own = task;
      Map<SourceId, Share> inputs = new HashMap<>();
      for (RemoteSource source : stage.remoteSources()) {
        List<Integer> buckets =
            IntStream.range(0, plan.stage(source.stage()).output().buckets())
                .filter(bucket -> source.replicated() || bucket % count == own)
                .boxed()
                .toList();
        inputs.put(source.id(), new Share(buckets, 0, 1));
      }
      partitions.add(new Partition(inputs));
    }
    return new PartitionLayout(partitions, List.of());
  }
}
