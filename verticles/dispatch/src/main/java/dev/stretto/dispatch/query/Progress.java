package dev.stretto.dispatch.query;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest that the scheduler has told of one query's plan, stages and tasks. */
public final class Progress {
  /** Past this many, the attempts that ended first are forgotten. Stages keep their totals. */
  private static final int MAX_ENDED_TASKS = 10_000;

  private static final int BYTES_PER_TASK = 250;
  private static final int BYTES_PER_OPERATOR = 1000;
  private static final int BYTES_PER_VALUE = 80;

  private record TaskKey(StageId stage, int id, int attempt) {}

  private final Map<StageId, StageStatus> stages =
      new TreeMap<>(Comparator.comparingInt(StageId::value));
  private final Map<TaskKey, TaskStatus> live = new LinkedHashMap<>();
  private final Map<TaskKey, TaskStatus> ended = new LinkedHashMap<>();
  private final Set<NodeId> nodes = new HashSet<>();
  private final List<PlanChange> changes = new ArrayList<>();
  private @Nullable QueryPlan plan;
  private TaskStats stats = TaskStats.NONE;
  private int totalSplits;
  private int completedSplits;

  void setPlan(QueryPlan newPlan) {
    plan = newPlan;
  }

  void apply(QueryProgress news) {
    if (news.plan() != null) {
      plan = news.plan();
    }
    changes.addAll(news.changes());
    news.tasks().forEach(this::record);
    if (!news.stages().isEmpty()) {
      news.stages().forEach(stage -> stages.put(stage.id(), stage));
      sumStages();
    }
  }

  private void record(TaskStatus task) {
    TaskKey key = new TaskKey(task.stage(), task.id(), task.attempt());
    nodes.add(task.node());
    if (!task.state().isDone()) {
      live.put(key, task);
      return;
    }
    live.remove(key);
    ended.put(key, task);
    if (ended.size() > MAX_ENDED_TASKS) {
      ended.remove(ended.keySet().iterator().next());
    }
  }

  private void sumStages() {
    stats = TaskStats.NONE;
    totalSplits = 0;
    completedSplits = 0;
    for (StageStatus stage : stages.values()) {
      stats = stats.plus(stage.stats());
      totalSplits += stage.totalSplits();
      completedSplits += stage.completedSplits();
    }
  }

  public @Nullable QueryPlan plan() {
    return plan;
  }

  /** In order of id. */
  public List<StageStatus> stages() {
    return List.copyOf(stages.values());
  }

  public @Nullable StageStatus stage(StageId id) {
    return stages.get(id);
  }

  public List<TaskStatus> tasks() {
    return Stream.concat(ended.values().stream(), live.values().stream()).toList();
  }

  public Collection<TaskStatus> liveTasks() {
    return live.values();
  }

  public List<PlanChange> changes() {
    return List.copyOf(changes);
  }

  public int nodeCount() {
    return nodes.size();
  }

  /** Roughly how much memory this holds. A short query of a system table can have a large plan. */
  long retainedBytes() {
    long bytes = (long) (live.size() + ended.size()) * BYTES_PER_TASK;
    for (Stage stage : plan == null ? List.<Stage>of() : plan.stages()) {
      for (PlanNode node : stage.fragment().find(PlanNode.class)) {
        bytes +=
            BYTES_PER_OPERATOR + (node instanceof PlanNode.Values values ? bytesOf(values) : 0);
      }
    }
    return bytes;
  }

  private static long bytesOf(PlanNode.Values values) {
    return values.rows().stream()
        .flatMap(List::stream)
        .mapToLong(
            value ->
                BYTES_PER_VALUE
                    + (value instanceof Expr.Literal literal && literal.text() != null
                        ? literal.text().length()
                        : 0))
        .sum();
  }

  public TaskStats stats() {
    return stats;
  }

  public int totalSplits() {
    return totalSplits;
  }

  public int completedSplits() {
    return completedSplits;
  }
}
