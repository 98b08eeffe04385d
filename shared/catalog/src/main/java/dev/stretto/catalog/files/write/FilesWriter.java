package dev.stretto.catalog.files.write;

import dev.stretto.catalog.Table;
import dev.stretto.catalog.TableWriter;
import dev.stretto.catalog.TableWriter.Staging;
import dev.stretto.catalog.View;
import dev.stretto.catalog.files.folder.SchemaFolder;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.catalog.files.scan.TableState;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.table.CatalogConfig;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.type.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Writes Parquet tables. Tasks stage files out of sight. A new table then appears by the renaming
 * of one folder, and an insert as {@link Commit} explains.
 */
public final class FilesWriter implements TableWriter {
  private final CatalogConfig config;

  public FilesWriter(CatalogConfig config) {
    this.config = config;
  }

  private SchemaFolder list(String schema) {
    String folder = config.schemas().get(schema);
    if (folder == null) {
      throw new StrettoException(
          ErrorCode.NOT_FOUND, "Schema '" + config.name() + "." + schema + "' does not exist");
    }
    return SchemaFolder.list(folder);
  }

  private WorkArea area(String schema) {
    return new WorkArea(list(schema).path());
  }

  /** Undoes what writers that died have left in the schema. Every write does this too. */
  public void recover(String schema) {
    area(schema).recover();
  }

  @Override
  public WriteHandle beginCreate(
      QueryId query, String schema, String name, List<Column> columns, List<String> partitionedBy) {
    List<Column> folded =
        columns.stream().map(column -> new Column(fold(column.name()), column.type())).toList();
    List<String> keys = partitionedBy.stream().map(FilesWriter::fold).toList();
    NewTables.checkName(name);
    NewTables.checkColumns(folded, keys);
    requireFree(schema, name);
    return begin(schema, name, new Target(query.value(), fold(name), true, null, keys), folded);
  }

  @Override
  public WriteHandle beginInsert(QueryId query, Table table) {
    TableHandle handle = table.handle();
    TableState state = TableState.of(handle);
    Path folder = existing(handle.schema(), handle.name());
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
        || !state.shapes().stream().allMatch(TableState.Shape::isParquet)) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED,
          "Cannot insert into " + handle + ", which is not a folder of Parquet files");
    }
    Optional<Manifest> manifest = Manifest.read(folder);
    List<String> keys =
        manifest
            .filter(FilesWriter::created)
            .map(Manifest::partitionedBy)
            .orElse(state.partitionKeys());
    NewTables.checkColumns(table.columns(), keys);
    Target target =
        new Target(
            query.value(),
            folder.getFileName().toString(),
            false,
            manifest.map(Manifest::id).orElse(null),
            keys);
    return begin(handle.schema(), handle.name(), target, table.columns());
  }

  private WriteHandle begin(String schema, String name, Target target, List<Column> columns) {
    WorkArea area = area(schema);
    area.exclusively(() -> area.claim(target.write()));
    return new WriteHandle(
        new TableHandle(config.name(), schema, name, Opaque.write(target)),
        columns,
        !target.partitionedBy().isEmpty());
  }

  @Override
  public Staging stage(WriteHandle write, AttemptId attempt, String select) {
    Path folder = area(write.table().schema()).folder(Target.of(write).write());
    if (!Files.isDirectory(folder)) {
      throw new StrettoException(
          ErrorCode.BAD_DATA,
          "There is no "
              + folder
              + ": the write has ended, or this node does not share the coordinator's files");
    }
    return new StagedFiles(write, folder, attempt, select);
  }

  @Override
  public void commit(WriteHandle write, List<Written> staged) {
    Target target = Target.of(write);
    SchemaFolder schema = list(write.table().schema());
    WorkArea area = new WorkArea(schema.path());
    area.exclusively(
        () -> {
          if (!area.isClaimed(target.write())) {
            throw new StrettoException(
                ErrorCode.GENERIC_INTERNAL_ERROR,
                "The write to " + write.table() + " has already ended");
          }
          try {
            Commit commit = new Commit(area, write, staged, schema.path().resolve(target.folder()));
            if (target.create()) {
              requireFree(write.table().schema(), write.table().name());
              commit.create();
            } else {
              commit.insert();
            }
          } finally {
            area.release(target.write());
          }
        });
  }

  @Override
  public void abort(WriteHandle write) {
    WorkArea area = area(write.table().schema());
    area.exclusively(() -> area.release(Target.of(write).write()));
  }

  @Override
  public void dropTable(String schema, String name) {
    WorkArea area = area(schema);
    area.exclusively(
        () -> {
          Path table = existing(schema, name);
          requireOurs(table);
          String write = "drop-" + UUID.randomUUID();
          try {
            Files.move(table, area.claim(write).resolve("dropped"), StandardCopyOption.ATOMIC_MOVE);
          } finally {
            area.release(write);
          }
        });
  }

  private static void requireOurs(Path table) throws IOException {
    Optional<Manifest> manifest = Manifest.read(table).filter(FilesWriter::created);
    if (manifest.isEmpty() || Files.isSymbolicLink(table)) {
      throw new StrettoException(
          ErrorCode.PERMISSION_DENIED,
          "Stretto did not create " + table + ", and so will not delete it");
    }
    try (Stream<Path> files = Files.walk(table)) {
      Optional<Path> foreign =
          files
              .filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS))
              .filter(file -> !manifest.get().owns(file.getFileName().toString()))
              .findFirst();
      if (foreign.isPresent()) {
        throw new StrettoException(
            ErrorCode.PERMISSION_DENIED,
            "Stretto did not write " + foreign.get() + ". Move it away to drop the table.");
      }
    }
  }

  @Override
  public void createView(String schema, String name, View view, boolean replace) {
    NewTables.checkName(name);
    area(schema)
        .exclusively(
            () -> {
              Views views = new Views(list(schema).path());
              if (!replace || views.find(name).isEmpty()) {
                requireFree(schema, name);
              }
              views.put(name, view);
            });
  }

  @Override
  public void dropView(String schema, String name) {
    area(schema)
        .exclusively(
            () -> {
              if (!new Views(list(schema).path()).remove(name)) {
                throw missing("View", schema, name);
              }
            });
  }

  private Path existing(String schema, String name) {
    return list(schema).find(name).orElseThrow(() -> missing("Table", schema, name));
  }

  private StrettoException missing(String kind, String schema, String name) {
    return new StrettoException(
        ErrorCode.NOT_FOUND,
        "%s '%s.%s.%s' does not exist".formatted(kind, config.name(), schema, name));
  }

  private void requireFree(String schema, String name) {
    SchemaFolder folder = list(schema);
    if (folder.names().contains(fold(name))
        || folder.find(name).isPresent()
        || new Views(folder.path()).find(name).isPresent()) {
      throw new StrettoException(
          ErrorCode.ALREADY_EXISTS,
          "'%s.%s.%s' already exists".formatted(config.name(), schema, name));
    }
  }

  private static boolean created(Manifest manifest) {
    return !manifest.columns().isEmpty();
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
