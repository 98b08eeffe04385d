package dev.stretto.catalog.files;

import dev.stretto.catalog.Connector;
import dev.stretto.catalog.Glance;
import dev.stretto.catalog.ListedSplits;
import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.SplitSource;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.TableWriter;
import dev.stretto.catalog.View;
import dev.stretto.catalog.files.folder.SchemaFolder;
import dev.stretto.catalog.files.scan.FileSplits;
import dev.stretto.catalog.files.scan.KeyGroups;
import dev.stretto.catalog.files.scan.ScanSql;
import dev.stretto.catalog.files.scan.Snapshot;
import dev.stretto.catalog.files.write.FilesWriter;
import dev.stretto.catalog.files.write.Views;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.CatalogConfig;
import dev.stretto.model.table.Split;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.table.TableHandle;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Serves each file or folder in a schema's folder as a table. */
public final class FilesConnector implements Connector {
  /** Splitting this few row groups takes less time than handing the work to another thread. */
  private static final int FEW_ROW_GROUPS = 100;

  private static final Duration PATIENCE = Duration.ofMillis(250);

  private final CatalogConfig config;
  private final Snapshots snapshots;
  private final Set<String> recovered = ConcurrentHashMap.newKeySet();

  public FilesConnector(CatalogConfig config) {
    this(config, PATIENCE);
  }

  /**
   * @param patience how long a query waits for a listing before it starts on a part of the table
   */
  public FilesConnector(CatalogConfig config, Duration patience) {
    this.config = config;
    this.snapshots = new Snapshots(patience);
  }

  @Override
  public List<String> schemas() {
    return config.schemas().keySet().stream().sorted().toList();
  }

  @Override
  public List<String> tables(String schema) {
    return folder(schema).map(SchemaFolder::list).stream()
        .flatMap(
            folder ->
                Stream.concat(folder.tables().stream(), new Views(folder.path()).names().stream()))
        .distinct()
        .sorted()
        .toList();
  }

  private Optional<String> folder(String schema) {
    return Optional.ofNullable(config.schemas().get(schema));
  }

  @Override
  public Optional<Table> table(String schema, String name) {
    recoverOnce(schema);
    return current(new TableHandle(config.name(), schema, name, "")).map(Snapshot::table);
  }

  @Override
  public Optional<Glance> glance(String schema, String name) {
    recoverOnce(schema);
    return folder(schema)
        .flatMap(
            folder -> snapshots.glance(folder, new TableHandle(config.name(), schema, name, "")));
  }

  private void recoverOnce(String schema) {
    if (config.writable() && hasSchema(schema) && recovered.add(schema)) {
      new FilesWriter(config).recover(schema);
    }
  }

  private Optional<Snapshot> current(TableHandle table) {
    return folder(table.schema()).flatMap(folder -> snapshots.current(folder, table));
  }

  @Override
  public Optional<View> view(String schema, String name) {
    return folder(schema).flatMap(folder -> new Views(Path.of(folder)).find(name));
  }

  @Override
  public SplitSource splits(Scan scan) {
    return snapshots
        .growing(scan.table())
        .map(table -> table.splits(scan))
        .orElseGet(() -> source(List.of(scan), found -> new FileSplits(found.get(0), 0, scan)));
  }

  @Override
  public SplitSource groups(List<Scan> scans) {
    return source(scans, found -> KeyGroups.of(found, scans));
  }

  private SplitSource source(List<Scan> scans, Function<List<Snapshot>, Iterator<SplitGroup>> cut) {
    List<Snapshot> few =
        scans.stream()
            .flatMap(scan -> snapshots.planned(scan.table()).stream())
            .filter(snapshot -> snapshot.rowGroups() <= FEW_ROW_GROUPS)
            .toList();
    return few.size() == scans.size()
        ? new ListedSplits(cut.apply(few))
        : new BackgroundSplits(
            () -> cut.apply(scans.stream().map(scan -> planned(scan.table())).toList()));
  }

  private Snapshot planned(TableHandle table) {
    return snapshots
        .planned(table)
        .or(
            () ->
                current(table)
                    .filter(snapshot -> snapshot.table().handle().equals(snapshots.whole(table))))
        .orElseThrow(
            () ->
                new StrettoException(
                    Failure.retriable(
                        ErrorCode.BAD_DATA,
                        "The files of " + table + " changed while the query waited to read them")));
  }

  @Override
  public ScanSource read(Scan scan, List<Split> splits) {
    return ScanSql.read(scan, splits);
  }

  @Override
  public TableWriter writer() {
    if (!config.writable()) {
      throw new StrettoException(
          ErrorCode.PERMISSION_DENIED,
          "Catalog '"
              + config.name()
              + "' is read-only. Pass --writable, or set writable: true for it in the conf file.");
    }
    return new FilesWriter(config);
  }
}
