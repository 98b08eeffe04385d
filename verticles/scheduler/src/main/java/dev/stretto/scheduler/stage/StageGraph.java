package dev.stretto.scheduler.stage;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.scheduler.runtime.PartitionLayout;
import dev.stretto.scheduler.runtime.PartitionLayout.Partition;
import dev.stretto.scheduler.runtime.RuntimeOptimizer;
import dev.stretto.scheduler.stage.StageInputs.Input;
import dev.stretto.scheduler.stage.StageInputs.Portion;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query's stages, linked as its current plan has them. */
public final class StageGraph {
  private final QueryContext query;
  private final Map<StageId, StageRun> stages = new LinkedHashMap<>();
  private final Map<StageId, List<TaskOutput>> materialized = new HashMap<>();
  private QueryPlan plan;

  public StageGraph(QueryContext query, QueryPlan plan) {
    this.query = query;
    this.plan = plan;
    for (Stage stage : plan.stages()) {
      boolean feedsClient = stage.id().equals(plan.root().id());
      stages.put(stage.id(), new StageRun(query, stage, feedsClient, this::schedulerFor));
    }
    stages.values().forEach(this::link);
  }

  public StageRun root() {
    return stage(plan.root().id());
  }

  public StageRun stage(StageId id) {
    return Objects.requireNonNull(stages.get(id));
  }

  /** Also those that the plan has dropped. */
  public Collection<StageRun> stages() {
    return stages.values();
  }

  public Optional<Attempt> attempt(AttemptId id) {
    return Optional.ofNullable(stages.get(id.stage()))
        .map(stage -> numbered(stage.tasks(), id.task()))
        .map(task -> numbered(task.attempts(), id.attempt()));
  }

  private static <T> @Nullable T numbered(List<T> all, int number) {
    return number < all.size() ? all.get(number) : null;
  }

  /** What each task of a finished stage made. */
  public static List<TaskOutput> outputsOf(StageRun stage) {
    return stage.tasks().stream().map(Task::lastOutput).toList();
  }

  /**
   * Takes note of a finished section's real sizes, and plans the rest of the query again.
   *
   * @param started the stages that must stay as they are
   */
  public void replanAfter(StageRun finished, Set<StageId> started) {
    materialized.put(finished.id(), outputsOf(finished));
    RuntimeOptimizer.Replanned replanned =
        RuntimeOptimizer.replan(
            plan, materialized, started, query.session(), query.share().cluster());
    if (!replanned.changes().isEmpty() || !replanned.plan().equals(plan)) {
      query.progress().planChanged(replanned.changes(), replanned.plan());
      adopt(replanned.plan(), started);
    }
  }

  /** Why the query is not moving, if none of its tasks is. */
  public Optional<WaitReason> waitingFor() {
    if (root().execution().isDone()
        || stages().stream().anyMatch(stage -> stage.live().anyWorking())) {
      return Optional.empty();
    }
    return stages().stream()
        .filter(stage -> !stage.execution().isDone())
        .map(StageRun::waitingFor)
        .filter(Objects::nonNull)
        .max(
            Comparator.comparing(
                reason -> reason == WaitReason.NO_WORKERS ? Integer.MAX_VALUE : reason.ordinal()));
  }

  private void adopt(QueryPlan replanned, Set<StageId> started) {
    plan = replanned;
    List<Stage> unstarted =
        plan.stages().stream().filter(stage -> !started.contains(stage.id())).toList();
    unstarted.forEach(stage -> stage(stage.id()).replan(stage));
    unstarted.forEach(stage -> link(stage(stage.id())));
    Set<StageId> kept = plan.stages().stream().map(Stage::id).collect(Collectors.toSet());
    List<StageRun> dropped = stages().stream().filter(stage -> !kept.contains(stage.id())).toList();
    dropped.forEach(stage -> stage.consumers().clear());
    dropped.forEach(stage -> stage.end(StageState.CANCELED));
  }

  private void link(StageRun stage) {
    stage.inputs().producers().forEach(producer -> producer.consumers().remove(stage));
    stage.inputs().link(stage.plan(), this::stage);
    stage.inputs().producers().forEach(producer -> producer.consumers().add(stage));
  }

  private StageScheduler schedulerFor(StageRun stage) {
    return switch (stage.plan().distribution()) {
      case SINGLE, WIDE -> new FixedCountScheduler(stage, List.of(stage.inputs().whole()));
      case PARTITIONED -> new FixedCountScheduler(stage, partitionsOf(stage));
      case SOURCE, GROUPED -> sourceScheduler(stage);
      case SCALED -> new ScaledWriterScheduler(stage);
    };
  }

  private List<List<Portion>> partitionsOf(StageRun stage) {
    PartitionLayout layout =
        PartitionLayout.of(
            stage.plan(), plan, materialized, query.session(), query.share().cluster());
    query.progress().planChanged(layout.changes(), null);
    return layout.partitions().stream()
        .map(
            partition ->
                stage.inputs().all().stream().map(input -> portion(input, partition)).toList())
        .toList();
  }

  private static Portion portion(Input input, Partition partition) {
    PartitionLayout.Share share =
        Objects.requireNonNull(partition.inputs().get(input.source().id()));
    return new Portion(input, share.buckets(), share::reads);
  }

  private StageScheduler sourceScheduler(StageRun stage) {
    List<Scan> scans = stage.plan().fragment().find(Scan.class);
    List<Scan> shared = scans.stream().filter(scan -> !scan.replicated()).toList();
    if (shared.isEmpty()) {
      return new FixedCountScheduler(stage, List.of(stage.inputs().whole()));
    }
    return new SourceScheduler(
        stage,
        stage.plan().distribution() == Distribution.GROUPED
            ? query.listings().groups(shared)
            : query.listings().splits(shared),
        scans.stream().filter(Scan::replicated).toList(),
        shared.stream().anyMatch(scan -> streamsIntoLimit(stage, scan.id())));
  }

  /** Whether the leaf's rows reach a LIMIT with no stop on the way, here or in a later stage. */
  private static boolean streamsIntoLimit(StageRun stage, SourceId leaf) {
    boolean outputIsLimited =
        stage.consumers().stream()
            .anyMatch(
                consumer ->
                    consumer.inputs().all().stream()
                        .filter(input -> input.producer() == stage && input.streamed())
                        .anyMatch(input -> streamsIntoLimit(consumer, input.source().id())));
    return Fragments.streamsIntoLimit(stage.plan().fragment(), leaf, outputIsLimited);
  }
}
