package dev.stretto.worker.task;

import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.ScanSource;
import dev.stretto.engine.instance.Engine;
import dev.stretto.engine.type.ArrowFields;
import dev.stretto.exchange.Pages;
import dev.stretto.exchange.input.InputReader;
import dev.stretto.exchange.page.RowOrder;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Split;
import dev.stretto.model.task.TaskSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The leaves of a task's fragment, each as a SELECT over files or over an Arrow stream. */
final class Sources implements AutoCloseable {
  private final Task task;
  private final Map<SourceId, String> selects = new HashMap<>();
  private final Map<String, ExportedStream> streams = new HashMap<>();
  private final List<ScanSource.Sql> scans = new ArrayList<>();

  Sources(Task task) {
    this.task = task;
  }

  void open(TaskSpec spec, Catalogs catalogs) {
    Map<SourceId, List<Split>> splits =
        spec.splits().stream().collect(Collectors.groupingBy(Split::scan));
    int threads =
        spec.room() == TaskSpec.Room.WIDE ? Runtime.getRuntime().availableProcessors() : 1;
    for (Scan scan : spec.fragment().find(Scan.class)) {
      ScanSource source =
          catalogs
              .connector(scan.table().catalog())
              .read(scan, splits.getOrDefault(scan.id(), List.of()));
      if (source instanceof ScanSource.Sql sql) {
        selects.put(scan.id(), sql.select());
        scans.add(sql);
        sql.streams()
            .forEach(
                (name, stream) ->
                    streams.put(
                        name, new ExportedStream(stream.open(Pages.ALLOCATOR, threads), task)));
      } else {
        add(scan.id(), ((ScanSource.Arrow) source).open().apply(Pages.ALLOCATOR));
      }
    }
    Set<SourceId> builds = spec.fragment().buildSources();
    for (RemoteSource source : spec.fragment().find(RemoteSource.class)) {
      WaitReason reason =
          builds.contains(source.id()) ? WaitReason.BUILD_INPUT : WaitReason.INPUT_DATA;
      add(
          source.id(),
          new InputReader(
              ArrowFields.schema(source.outputs()),
              task.inbox(source.id()),
              source.order().isEmpty() ? null : new RowOrder(source.outputs(), source.order()),
              wait -> task.idle(reason, wait)));
    }
  }

  private void add(SourceId id, ArrowReader reader) {
    String name = "source_" + id;
    streams.put(name, new ExportedStream(reader, task));
    selects.put(id, "SELECT * FROM " + name);
  }

  Map<SourceId, String> selects() {
    return selects;
  }

  boolean hasStreams() {
    return !streams.isEmpty();
  }

  void register(DuckDBConnection connection) {
    streams.forEach((name, stream) -> stream.register(connection, name));
  }

  /** Throws if a source changed while it was read, or caused the engine's error. */
  void check(@Nullable String engineError, Engine engine) {
    scans.forEach(scan -> scan.check().after(engineError, engine));
  }

  /** DuckDB does not say what it scanned, so the splits count once they are known to be read. */
  void countScans(PlanNode fragment) {
    if (!mayStopEarly(fragment)) {
      scans.forEach(scan -> task.meter().addInput(scan.rows(), scan.bytes()));
    }
  }

  private static boolean mayStopEarly(PlanNode fragment) {
    return fragment.find(PlanNode.Limit.class).stream()
        .map(PlanNode.Limit::input)
        .anyMatch(
            input ->
                input.find(PlanNode.Sort.class).isEmpty()
                    && input.find(PlanNode.Aggregate.class).isEmpty());
  }

  @Override
  public void close() {
    streams.values().forEach(ExportedStream::close);
  }
}
