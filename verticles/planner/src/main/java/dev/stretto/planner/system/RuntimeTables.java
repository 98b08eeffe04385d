package dev.stretto.planner.system;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.QueryStatus;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.Version;
import dev.stretto.planner.system.SystemTables.Definition;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code system.runtime}: this coordinator's queries and tasks, and the nodes that it knows. */
final class RuntimeTables {
  private RuntimeTables() {}

  static List<Definition> all() {
    return List.of(
        new Definition(
            "nodes",
            "node_id,http_uri,node_version,coordinator:boolean,state",
            (inventory, rows) -> addNodes(inventory.metadata().runtime(), rows)),
        new Definition(
            "queries",
            "query_id,state,user,source,query,resource_group_id,queued_time_ms:bigint,created:timestamp,started:timestamp,"
                + "end:timestamp,error_type,error_code",
            (inventory, rows) ->
                inventory
                    .metadata()
                    .runtime()
                    .queries()
                    .forEach(each -> addQuery(each.query(), rows))),
        new Definition(
            "tasks",
            "node_id,task_id,stage_id,query_id,state,attempt:bigint,splits:bigint,split_scheduled_time_ms:bigint,"
                + "split_cpu_time_ms:bigint,split_blocked_time_ms:bigint,processed_input_bytes:bigint,processed_input_rows:bigint,"
                + "output_bytes:bigint,output_rows:bigint,spilled_bytes:bigint,created:timestamp,start:timestamp,end:timestamp",
            (inventory, rows) ->
                inventory
                    .metadata()
                    .runtime()
                    .queries()
                    .forEach(
                        each ->
                            each.tasks().forEach(task -> addTask(each.query().id(), task, rows)))));
  }

  private static void addNodes(RuntimeSnapshot runtime, RowSet rows) {
    rows.add(runtime.coordinator(), runtime.coordinatorUri(), Version.CURRENT, true, "active");
    for (NodeStatus worker : runtime.workers()) {
      if (!worker.id().equals(runtime.coordinator())) {
        String state =
            switch (worker.state()) {
              case ACTIVE -> "active";
              case DRAINING -> "shutting_down";
              case GONE -> "inactive";
            };
        rows.add(worker.id(), worker.uri(), Version.CURRENT, false, state);
      }
    }
  }

  private static void addQuery(QueryStatus query, RowSet rows) {
    Failure failure = query.failure();
    rows.add(
        query.id(),
        query.state(),
        query.user(),
        query.source(),
        query.sql(),
        query.resourceGroup(),
        query.startedAt() == 0 ? null : (Object) (query.startedAt() - query.createdAt()),
        time(query.createdAt()),
        time(query.startedAt()),
        time(query.endedAt()),
        failure == null ? null : failure.code().kind(),
        failure == null ? null : failure.code());
  }

  private static void addTask(QueryId query, TaskStatus task, RowSet rows) {
    String stage = query + "." + task.stage();
    TaskStats stats = task.stats();
    rows.add(
        task.node(),
        stage + "." + task.id() + "." + task.attempt(),
        stage,
        query,
        task.state(),
        task.attempt(),
        task.splits(),
        stats.wallMillis(),
        stats.cpuMillis(),
        stats.waitMillis(),
        stats.inputBytes(),
        stats.inputRows(),
        stats.outputBytes(),
        stats.outputRows(),
        stats.spilledBytes(),
        time(task.createdAt()),
        time(task.startedAt()),
        time(task.endedAt()));
  }

  private static @Nullable Instant time(long epochMillis) {
    return epochMillis == 0 ? null : Instant.ofEpochMilli(epochMillis);
  }
}
