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
import dev.stretto.scheduler.runtime.PartitionLayout.Partition;
import dev.stretto.scheduler.runtime.PartitionLayout.Share;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deals a partitioned stage's buckets out to tasks of about equal size, and splits a bucket that is
 * far too large for one.
 */
final class BucketPacking {
  /** More tasks than slots are made to keep each one's input under this. */
  private static final double MAX_TASK_BYTES = 128 << 20;

  /**
   * A bucket is skewed if it holds this many times the median, and more than a task's fair share.
   */
  private static final double SKEW_RATIO = 4;

  private final Stage stage;
  private final QueryPlan plan;
  private final Map<StageId, List<TaskOutput>> finished;
  private final List<RemoteSource> sources;
  private final List<RemoteSource> partitioned;
  private final int asked;
  private final int slots;
  private final boolean measured;

  /** Less input than this is not worth a task of its own. */
  private final double minTaskBytes;

  private final List<Partition> partitions = new ArrayList<>();
  private final List<PlanChange> changes = new ArrayList<>();

  BucketPacking(
      Stage stage,
      QueryPlan plan,
      Map<StageId, List<TaskOutput>> finished,
      Session session,
      ClusterShape cluster) {
    this.stage = stage;
    this.plan = plan;
    this.finished = finished;
    sources = stage.remoteSources();
    partitioned = sources.stream().filter(source -> !source.replicated()).toList();
    asked = session.get(SessionProperties.HASH_PARTITION_COUNT);
    slots = Math.max(2, cluster.parallelism());
    minTaskBytes = session.get(SessionProperties.SINGLE_TASK_MAX_SIZE) / 16.0;
    measured =
        session.get(SessionProperties.RUNTIME_OPTIMIZER_ENABLED)
            && partitioned.stream().allMatch(source -> finished.containsKey(source.stage()));
  }

  PartitionLayout layout() {
    double[] bytes = new double[partitioned.stream().mapToInt(this::bucketCount).max().orElse(1)];
    for (RemoteSource source : partitioned) {
      Arrays.setAll(bytes, bucket -> bytes[bucket] + bytesOf(source, bucket));
    }
    double total = Arrays.stream(bytes).sum();
    int count = Math.min(asked > 0 ? asked : countFor(total), bytes.length);
    if (measured && asked == 0) {
      changes.add(
          new PlanChange(
              stage.id(),
              PlanChange.Kind.PARTITION_COUNT,
              count
                  + (count == 1 ? " partition" : " partitions")
                  + " for "
                  + Draft.bytesText(total)
                  + " of input"));
    }
    double median = Arrays.stream(bytes).sorted().toArray()[(bytes.length - 1) / 2];
    double fairShare = Math.max(Math.max(total / count, minTaskBytes), 1);
    List<Integer> whole = new ArrayList<>();
    for (int bucket = 0; bucket < bytes.length; bucket++) {
      boolean skewed = measured && bytes[bucket] > SKEW_RATIO * median && bytes[bucket] > fairShare;
      if (!skewed || !split(bucket, bytes[bucket], fairShare)) {
        whole.add(bucket);
      }
    }
    pack(whole, bytes, Math.min(count, whole.size()));
    return new PartitionLayout(List.copyOf(partitions), List.copyOf(changes));
  }

  private int countFor(double bytes) {
    int worthwhile =
        measured && minTaskBytes > 0 ? (int) Math.min(slots, bytes / minTaskBytes) : slots;
    return Math.max(1, Math.max(worthwhile, (int) Math.ceil(bytes / MAX_TASK_BYTES)));
  }

  private int bucketCount(RemoteSource source) {
    return plan.stage(source.stage()).output().buckets();
  }

  private double bytesOf(RemoteSource source, int bucket) {
    if (!measured) {
      return Math.max(1, plan.stage(source.stage()).estimate().bytes()) / bucketCount(source);
    }
    return outputs(source).stream().mapToDouble(output -> output.bucketBytes().get(bucket)).sum();
  }

  private List<TaskOutput> outputs(RemoteSource source) {
    return finished.getOrDefault(source.stage(), List.of());
  }

  /** Tasks share the driving source's producers, and each reads the other sources' bucket whole. */
  private boolean split(int bucket, double bytes, double fairShare) {
    RemoteSource driver = JoinReplanning.drivingSource(stage).orElse(null);
    if (driver == null || bytesOf(driver, bucket) < bytes / 2) {
      return false;
    }
    int ways = (int) Math.min(outputs(driver).size(), Math.ceil(bytes / fairShare));
    if (ways < 2) {
      return false;
    }
    for (int way = 0; way < ways; way++) {
      Map<SourceId, Share> shares = shares(List.of(bucket));
      shares.put(driver.id(), new Share(List.of(bucket), way, ways));
      partitions.add(new Partition(shares));
    }
    changes.add(
        new PlanChange(
            stage.id(),
            PlanChange.Kind.SPLIT_SKEW,
            "bucket "
                + bucket
                + " holds "
                + Draft.bytesText(bytes)
                + " where a task's share is "
                + Draft.bytesText(fairShare)
                + ", so "
                + ways
                + " tasks share it"));
    return true;
  }

  /** Largest first, each bucket goes to the task that has least so far. */
  private void pack(List<Integer> buckets, double[] bytes, int count) {
    List<List<Integer>> bins = Stream.<List<Integer>>generate(ArrayList::new).limit(count).toList();
    double[] loads = new double[count];
    buckets.sort(Comparator.comparingDouble(bucket -> -bytes[bucket]));
    for (int bucket : buckets) {
      int lightest =
          IntStream.range(0, count)
              .boxed()
              .min(Comparator.comparingDouble(bin -> loads[bin]))
              .orElseThrow();
      bins.get(lightest).add(bucket);
      loads[lightest] += bytes[bucket] + 1;
    }
    bins.forEach(bin -> partitions.add(new Partition(shares(bin.stream().sorted().toList()))));
  }

  private Map<SourceId, Share> shares(List<Integer> buckets) {
    Map<SourceId, Share> shares = new HashMap<>();
    for (RemoteSource source : sources) {
      shares.put(
          source.id(),
          new Share(
              source.replicated()
                  ? IntStream.range(0, bucketCount(source)).boxed().toList()
                  : buckets,
              0,
              1));
    }
    return shares;
  }
}
