package dev.stretto.scheduler.runtime;

import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Units;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.task.TaskOutput;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A plan being revised, what is known of its finished stages, and the changes made so far. */
final class Draft {
  private final Map<StageId, Stage> stages = new LinkedHashMap<>();
  private final Map<StageId, List<TaskOutput>> finished;
  private final Set<StageId> started;
  private final List<PlanChange> changes = new ArrayList<>();
  private final StageId root;

  Draft(QueryPlan plan, Map<StageId, List<TaskOutput>> finished, Set<StageId> started) {
    plan.stages().forEach(stage -> stages.put(stage.id(), stage));
    this.finished = finished;
    this.started = started;
    root = plan.root().id();
  }

  Stage stage(StageId id) {
    return Objects.requireNonNull(stages.get(id));
  }

  boolean isOpen(StageId id) {
    return stages.containsKey(id) && !started.contains(id) && !finished.containsKey(id);
  }

  /** Visits the stages that may still change, each after those that it reads. */
  void forEachOpen(Consumer<Stage> action) {
    for (StageId id : reachable()) {
      if (isOpen(id)) {
        action.accept(stage(id));
      }
    }
  }

  private Set<StageId> reachable() {
    Set<StageId> inputsFirst = new LinkedHashSet<>();
    visit(root, inputsFirst);
    return inputsFirst;
  }

  private void visit(StageId id, Set<StageId> visited) {
    if (!visited.contains(id)) {
      stage(id).remoteSources().forEach(source -> visit(source.stage(), visited));
      visited.add(id);
    }
  }

  /** Whether the source's stage may be changed for the sake of this reader alone. */
  boolean isOwnedBy(RemoteSource source) {
    return isOpen(source.stage())
        && stages.values().stream()
                .flatMap(stage -> stage.remoteSources().stream())
                .filter(other -> other.stage().equals(source.stage()))
                .count()
            == 1;
  }

  boolean isFinished(RemoteSource source) {
    return finished.containsKey(source.stage());
  }

  /** Real if the stage has finished, and otherwise the planner's estimate. */
  Estimate size(RemoteSource source) {
    List<TaskOutput> outputs = finished.get(source.stage());
    return outputs == null
        ? stage(source.stage()).estimate()
        : new Estimate(
            total(outputs, TaskOutput::bucketRows), total(outputs, TaskOutput::bucketBytes));
  }

  private static double total(List<TaskOutput> outputs, Function<TaskOutput, List<Long>> measure) {
    return outputs.stream()
        .flatMap(output -> measure.apply(output).stream())
        .mapToLong(Long::longValue)
        .sum();
  }

  /** The finished stage's output, if running it again after a loss would give the same rows. */
  Optional<List<TaskOutput>> settledOutput(RemoteSource source) {
    if (!isFinished(source)) {
      return Optional.empty();
    }
    Set<StageId> subtree = new HashSet<>();
    visit(source.stage(), subtree);
    return Optional.ofNullable(finished.get(source.stage()))
        .filter(any -> subtree.stream().allMatch(id -> stage(id).repeatable()));
  }

  void put(Stage stage) {
    stages.put(stage.id(), stage);
  }

  /** Removes the stages that nothing reads any more, and gives those that had not finished. */
  List<StageId> dropUnread() {
    Set<StageId> kept = reachable();
    List<StageId> dropped =
        stages.keySet().stream()
            .filter(id -> !kept.contains(id) && !finished.containsKey(id))
            .toList();
    stages.keySet().retainAll(kept);
    return dropped;
  }

  void record(StageId stage, PlanChange.Kind kind, String reason) {
    changes.add(new PlanChange(stage, kind, reason));
  }

  RuntimeOptimizer.Replanned result() {
    return new RuntimeOptimizer.Replanned(
        new QueryPlan(List.copyOf(stages.values())), List.copyOf(changes));
  }

  static String bytesText(double bytes) {
    return Units.formatBytes(Math.round(bytes));
  }
}
