package dev.stretto.scheduler.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Output;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Session;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.PlanChange.Kind;
import dev.stretto.model.table.Domain;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replans one partitioned join of two scans. */
class RuntimeOptimizerTest {
  private static final long MB = 1 << 20;
  private static final int BUCKETS = 8;
  private static final StageId PROBE = new StageId(1);
  private static final StageId BUILD = new StageId(2);
  private static final Symbol LEFT = new Symbol("l", Type.BIGINT);
  private static final Symbol RIGHT = new Symbol("r", Type.BIGINT);
  private static final Domain KEYS =
      new Domain(new Literal(Type.BIGINT, "3"), new Literal(Type.BIGINT, "9"), null, true);
  private static final ClusterShape CLUSTER = new ClusterShape(2, 4, 8192 * MB);
  private static final Session SESSION =
      new Session("test", null, null, "UTC", Map.of(), Map.of(), 0);

  private static QueryPlan plan(JoinKind kind, boolean repeatable, UnaryOperator<PlanNode> above) {
    PlanNode join =
        new Join(
            kind,
            source(PROBE, LEFT),
            source(BUILD, RIGHT),
            List.of(new JoinKey(LEFT, RIGHT, false)),
            Literal.TRUE);
    PlanNode root = above.apply(join);
    return new QueryPlan(
        List.of(
            new Stage(
                new StageId(0),
                new Output(root, root.outputs(), List.of()),
                Distribution.PARTITIONED,
                OutputLayout.UNDIVIDED,
                false,
                true,
                Estimate.UNKNOWN),
            scanning(PROBE, LEFT, true),
            scanning(BUILD, RIGHT, repeatable).asMaterialized()));
  }

  private static QueryPlan plan(JoinKind kind) {
    return plan(kind, true, join -> join);
  }

  private static RemoteSource source(StageId stage, Symbol column) {
    return new RemoteSource(
        new SourceId(10 + stage.value()), stage, List.of(column), false, List.of());
  }

  private static Stage scanning(StageId id, Symbol column, boolean repeatable) {
    Scan scan =
        new Scan(
            new SourceId(id.value()),
            new TableHandle("c", "s", "t", ""),
            List.of(column),
            List.of("k"),
            Map.of(),
            false,
            null);
    return new Stage(
        id,
        scan,
        Distribution.SOURCE,
        new OutputLayout(List.of(column), BUCKETS, List.of(column)),
        false,
        repeatable,
        new Estimate(1e8, 800 * MB));
  }

  /** Four tasks' output. */
  private static List<TaskOutput> output(long firstBucketBytes, long otherBucketBytes) {
    List<Long> bytes =
        IntStream.range(0, BUCKETS)
            .mapToObj(bucket -> (bucket == 0 ? firstBucketBytes : otherBucketBytes) / 4)
            .toList();
    return Collections.nCopies(
        4,
        new TaskOutput(
            bytes.stream().map(size -> size / 8).toList(), bytes, List.of(KEYS), null, null));
  }

  private static RuntimeOptimizer.Replanned replan(
      QueryPlan plan, Map<StageId, List<TaskOutput>> finished) {
    RuntimeOptimizer.Replanned first =
        RuntimeOptimizer.replan(plan, finished, finished.keySet(), SESSION, CLUSTER);
    assertThat(
            RuntimeOptimizer.replan(first.plan(), finished, finished.keySet(), SESSION, CLUSTER)
                .changes())
        .as("changes made twice")
        .isEmpty();
    return first;
  }

  private static RuntimeOptimizer.Replanned afterBuild(QueryPlan plan, long bucketBytes) {
    return replan(plan, Map.of(BUILD, output(bucketBytes, bucketBytes)));
  }

  private static List<Kind> kinds(List<PlanChange> changes) {
    return changes.stream().map(PlanChange::kind).toList();
  }

  @Test
  void broadcastsABuildSideThatTurnsOutSmall() {
    QueryPlan plan = afterBuild(plan(JoinKind.LEFT), MB).plan();
    assertThat(plan.stages())
        .extracting(Stage::distribution)
        .containsExactly(Distribution.SOURCE, Distribution.SOURCE);
    assertThat(plan.root().remoteSources()).singleElement().matches(RemoteSource::replicated);
  }

  @Test
  void staysPartitionedWhereRowsOrGroupsRelyOnIt() {
    assertThat(afterBuild(plan(JoinKind.FULL), MB).changes()).isEmpty();
    assertThat(
            afterBuild(
                    plan(
                        JoinKind.LEFT, true, join -> new Aggregate(join, List.of(LEFT), List.of())),
                    MB)
                .changes())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "INNER,true,true",
    "SEMI,true,true",
    "RIGHT,true,true",
    "LEFT,true,false",
    "ANTI,true,false",
    "FULL,true,false",
    "INNER,false,false"
  })
  void filtersOnlyProbeRowsThatNeedARepeatableMatch(
      JoinKind kind, boolean repeatable, boolean filtered) {
    Stage probe = afterBuild(plan(kind, repeatable, join -> join), 100 * MB).plan().stage(PROBE);
    assertThat(probe.fragment() instanceof Filter).isEqualTo(filtered);
    assertThat(probe.fragment().find(Scan.class).get(0).constraint().containsKey("k"))
        .isEqualTo(filtered);
    assertThat(probe.materialized()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "INNER,true,true",
    "RIGHT,true,true",
    "LEFT,true,false",
    "ANTI,true,false",
    "INNER,false,false"
  })
  void skipsAProbeSideThatCannotMatch(JoinKind kind, boolean repeatable, boolean skipped) {
    RuntimeOptimizer.Replanned replanned = afterBuild(plan(kind, repeatable, join -> join), 0);
    assertThat(kinds(replanned.changes()).contains(Kind.SKIP_STAGE)).isEqualTo(skipped);
    assertThat(
            replanned.plan().stages().stream()
                .allMatch(stage -> stage.fragment().find(Scan.class).isEmpty()))
        .isEqualTo(skipped);
  }

  @Test
  void swapsSidesByRealSizes() {
    QueryPlan plan =
        replan(plan(JoinKind.SEMI), Map.of(PROBE, output(MB, MB), BUILD, output(9 * MB, 9 * MB)))
            .plan();
    assertThat(plan.root().fragment().find(Join.class))
        .extracting(Join::kind)
        .containsExactly(JoinKind.RIGHT_SEMI);
  }

  private static PartitionLayout layout(JoinKind kind, List<TaskOutput> probe) {
    QueryPlan plan = plan(kind);
    return PartitionLayout.of(
        plan.root(), plan, Map.of(PROBE, probe, BUILD, output(64, 64)), SESSION, CLUSTER);
  }

  @ParameterizedTest
  @CsvSource({"1000,1", "10000000,4", "120000000,8"})
  void countsPartitionsFromRealBytes(long bucketBytes, int partitions) {
    assertThat(layout(JoinKind.INNER, output(bucketBytes, bucketBytes)).partitions())
        .hasSize(partitions);
  }

  @ParameterizedTest
  @CsvSource({"LEFT,true", "FULL,false"})
  void splitsASkewedBucketSoThatEachProbeRowIsReadOnce(JoinKind kind, boolean split) {
    PartitionLayout layout = layout(kind, output(200 * MB, MB));
    assertThat(kinds(layout.changes()).contains(Kind.SPLIT_SKEW)).isEqualTo(split);
    for (int producer = 0; producer < 4; producer++) {
      List<Integer> read = new ArrayList<>();
      for (PartitionLayout.Partition partition : layout.partitions()) {
        PartitionLayout.Share probe = partition.inputs().get(source(PROBE, LEFT).id());
        assertThat(partition.inputs().get(source(BUILD, RIGHT).id()))
            .isEqualTo(new PartitionLayout.Share(probe.buckets(), 0, 1));
        read.addAll(probe.reads(producer) ? probe.buckets() : List.of());
      }
      assertThat(read).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    }
  }
}
