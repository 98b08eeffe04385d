package dev.stretto.dispatch.query;

import dev.stretto.model.id.StageId;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanText;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Units;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The answer to EXPLAIN ANALYZE: each stage's plan under what was measured of it. */
final class AnalyzedPlan {
  private static final String INDENT = "    ";

  private AnalyzedPlan() {}

  static Answered of(Query query) {
    return new Answered(
        List.of(new Column("Query Plan", Type.VARCHAR)),
        List.of(List.of(new Literal(Type.VARCHAR, text(query)))),
        null,
        null,
        List.of());
  }

  private static String text(Query query) {
    Progress progress = query.progress();
    StringBuilder text =
        new StringBuilder("Elapsed: ")
            .append(Durations.text(query.elapsedMillis()))
            .append(", queued: ")
            .append(Durations.text(query.queuedMillis()))
            .append(", CPU: ")
            .append(Durations.text(progress.stats().cpuMillis()))
            .append('\n');
    Map<StageId, List<TaskStatus>> tasks =
        progress.tasks().stream().collect(Collectors.groupingBy(TaskStatus::stage));
    List<Stage> stages = Objects.requireNonNull(progress.plan()).stages();
    for (Stage stage : stages) {
      List<String> lines = new ArrayList<>();
      StageStatus status = progress.stage(stage.id());
      if (status != null) {
        lines.addAll(measurements(status, tasks.getOrDefault(stage.id(), List.of())));
      }
      lines.addAll(changes(progress, id -> id.equals(stage.id())));
      lines.addAll(PlanText.of(stage.fragment()).lines().toList());
      appendSection(text, PlanText.heading(stage), lines);
    }
    List<String> removed =
        changes(progress, id -> stages.stream().noneMatch(stage -> stage.id().equals(id)));
    if (!removed.isEmpty()) {
      appendSection(text, "Removed at run time", removed);
    }
    return text.toString();
  }

  private static void appendSection(StringBuilder text, String heading, List<String> lines) {
    text.append('\n').append(heading).append('\n');
    lines.forEach(line -> text.append(INDENT).append(line).append('\n'));
  }

  private static List<String> measurements(StageStatus stage, List<TaskStatus> tasks) {
    TaskStats stats = stage.stats();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Input: "
            + volume(stats.inputRows(), stats.inputBytes())
            + ", output: "
            + volume(stats.outputRows(), stats.outputBytes())
            + (stats.spilledBytes() == 0
                ? ""
                : ", spilled: " + Units.formatBytes(stats.spilledBytes())));
    lines.add(
        "CPU: "
            + Durations.text(stats.cpuMillis())
            + ", wall: "
            + Durations.text(stats.wallMillis())
            + ", tasks waited: "
            + Durations.text(stats.waitMillis()));
    long slowest = tasks.stream().mapToLong(task -> task.stats().wallMillis()).max().orElse(0);
    long retries = tasks.stream().filter(task -> task.attempt() > 0).count();
    lines.add(
        "Tasks: "
            + (tasks.size() - retries)
            + (retries == 0 ? "" : " and " + retries + " more attempts")
            + ", slowest: "
            + Durations.text(slowest)
            + ", splits: "
            + stage.completedSplits()
            + " of "
            + stage.totalSplits()
            + (stage.state() == StageState.FINISHED ? "" : ", " + words(stage.state())));
    String waits =
        new TreeMap<>(stage.waitMillis())
            .entrySet().stream()
                .filter(wait -> wait.getValue() > 0)
                .map(wait -> words(wait.getKey()) + " " + Durations.text(wait.getValue()))
                .collect(Collectors.joining(", "));
    lines.add("Waited for: " + (waits.isEmpty() ? "nothing" : waits));
    return lines;
  }

  private static List<String> changes(Progress progress, Predicate<StageId> stages) {
    return progress.changes().stream()
        .filter(change -> stages.test(change.stage()))
        .map(
            change ->
                "Runtime change to stage "
                    + change.stage()
                    + ", "
                    + words(change.kind())
                    + ": "
                    + change.reason())
        .toList();
  }

  private static String volume(long rows, long bytes) {
    return String.format(
        Locale.ROOT, "%,d %s (%s)", rows, rows == 1 ? "row" : "rows", Units.formatBytes(bytes));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
