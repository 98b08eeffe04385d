package dev.stretto.dispatch.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stretto.dispatch.query.Progress;
import dev.stretto.dispatch.query.Query;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.status.QueryState;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the protocol's {@code stats} field, from which clients draw their progress. */
final class StatsJson {
  private final JsonGenerator json;
  private final Progress progress;
  private final Set<StageId> written = new HashSet<>();

  private StatsJson(JsonGenerator json, Progress progress) {
    this.json = json;
    this.progress = progress;
  }

  static void write(JsonGenerator json, Query query) throws IOException {
    new StatsJson(json, query.progress()).query(query);
  }

  private void query(Query query) throws IOException {
    QueryState state = query.state();
    boolean scheduled = state.compareTo(QueryState.RUNNING) >= 0;
    json.writeObjectFieldStart("stats");
    json.writeStringField("state", state.name());
    json.writeBooleanField("queued", state == QueryState.QUEUED);
    json.writeBooleanField("scheduled", scheduled);
    json.writeNumberField("nodes", progress.nodeCount());
    counters(
        progress.totalSplits(), progress.completedSplits(), progress.liveTasks(), progress.stats());
    json.writeNumberField("queuedTimeMillis", query.queuedMillis());
    json.writeNumberField("elapsedTimeMillis", query.elapsedMillis());
    json.writeNumberField("peakMemoryBytes", 0);
    json.writeNumberField("spilledBytes", progress.stats().spilledBytes());
    // Rows that pass between stages are counted once, where they are read from tables.
    TaskStats scanned =
        progress.stages().stream()
            .filter(stage -> stage.totalSplits() > 0 || stage.inputs().isEmpty())
            .map(StageStatus::stats)
            .reduce(TaskStats.NONE, TaskStats::plus);
    processed(scanned);
    if (scheduled) {
      json.writeNumberField(
          "progressPercentage",
          state == QueryState.FINISHED
              ? 100d
              : Math.min(
                  100, 100d * progress.completedSplits() / Math.max(1, progress.totalSplits())));
    }
    QueryPlan plan = progress.plan();
    StageStatus root = plan == null ? null : progress.stage(plan.root().id());
    if (root != null) {
      json.writeFieldName("rootStage");
      stage(root);
    }
    json.writeEndObject();
  }

  private void stage(StageStatus stage) throws IOException {
    written.add(stage.id());
    List<TaskStatus> tasks =
        progress.liveTasks().stream().filter(task -> task.stage().equals(stage.id())).toList();
    json.writeStartObject();
    json.writeStringField("stageId", stage.id().toString());
    json.writeStringField("state", stage.state().name());
    json.writeBooleanField("done", stage.state().isDone());
    json.writeNumberField("nodes", tasks.stream().map(TaskStatus::node).distinct().count());
    counters(stage.totalSplits(), stage.completedSplits(), tasks, stage.stats());
    processed(stage.stats());
    json.writeArrayFieldStart("subStages");
    for (StageId id : stage.inputs()) {
      StageStatus input = progress.stage(id);
      // Clients expect a tree, so a stage with several readers appears under the first.
      if (input != null && !written.contains(id)) {
        stage(input);
      }
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void counters(int total, int completed, Collection<TaskStatus> live, TaskStats stats)
      throws IOException {
    int open = Math.max(0, total - completed);
    int running = Math.min(open, live.stream().mapToInt(TaskStatus::splits).sum());
    json.writeNumberField("totalSplits", total);
    json.writeNumberField("queuedSplits", open - running);
    json.writeNumberField("runningSplits", running);
    json.writeNumberField("completedSplits", completed);
    json.writeNumberField("cpuTimeMillis", stats.cpuMillis());
    json.writeNumberField("wallTimeMillis", stats.wallMillis());
  }

  private void processed(TaskStats stats) throws IOException {
    json.writeNumberField("processedRows", stats.inputRows());
    json.writeNumberField("processedBytes", stats.inputBytes());
  }
}
