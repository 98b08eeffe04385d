package dev.stretto.dispatch.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.PlanText;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Session;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.QueryStatus;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a query at one moment.
 *
 * @param seq the number of the last event that this includes
 */
public record QueryDetail(
    @JsonUnwrapped QueryStatus status,
    long seq,
    @Nullable String catalog,
    @Nullable String schema,
    Map<String, String> sessionProperties,
    List<StageDetail> stages,
    List<PlanChange> planChanges) {

  /** The plan is null for a stage that was removed at run time. */
  public record StageDetail(
      @JsonUnwrapped StageStatus status, @Nullable String plan, List<TaskStatus> tasks) {}

  /** Copies what can change now, and leaves the costly part to be run later on any thread. */
  public static Supplier<QueryDetail> capture(Query query) {
    QueryStatus status = query.status();
    long seq = query.lastEventNumber();
    Session session = query.submission().session();
    QueryPlan plan = query.progress().plan();
    List<StageStatus> stages = query.progress().stages();
    List<TaskStatus> tasks = query.progress().tasks();
    List<PlanChange> changes = query.progress().changes();
    return () ->
        new QueryDetail(
            status,
            seq,
            session.catalog(),
            session.schema(),
            session.properties(),
            stages(plan, stages, tasks),
            changes);
  }

  private static List<StageDetail> stages(
      @Nullable QueryPlan plan, List<StageStatus> stages, List<TaskStatus> tasks) {
    Map<StageId, String> texts =
        plan == null
            ? Map.of()
            : plan.stages().stream().collect(Collectors.toMap(Stage::id, PlanText::of));
    Map<StageId, List<TaskStatus>> byStage =
        tasks.stream()
            .sorted(Comparator.comparingInt(TaskStatus::id).thenComparingInt(TaskStatus::attempt))
            .collect(Collectors.groupingBy(TaskStatus::stage));
    return stages.stream()
        .map(
            stage ->
                new StageDetail(
                    stage, texts.get(stage.id()), byStage.getOrDefault(stage.id(), List.of())))
        .toList();
  }
}
