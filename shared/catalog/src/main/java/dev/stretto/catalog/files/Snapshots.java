package dev.stretto.catalog.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.folder.SchemaFolder;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.parquet.Footers;
import dev.stretto.catalog.files.scan.Snapshot;
import dev.stretto.catalog.files.text.TextOptions;
import dev.stretto.catalog.files.text.TextTables;
import dev.stretto.catalog.files.write.Manifest;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lists a table for every query, and looks inside its files only when the listing has changed. */
public final class Snapshots {
  private static final int MAX_TRIES = 5;
  private static final int MAX_SNAPSHOTS = 1_000;

  /** All that a snapshot depends on. */
  private record Inputs(List<Listing.Entry> entries, List<Column> declared, TextOptions options) {}

  private record Known(Inputs inputs, Snapshot snapshot) {}

  private final Supplier<Footers> footers = Suppliers.memoize(Footers::new);
  private final Supplier<TextTables> texts = Suppliers.memoize(TextTables::new);
  private final Cache<TableHandle, Known> latest =
      Caffeine.newBuilder().maximumSize(MAX_SNAPSHOTS).softValues().executor(Runnable::run).build();

  /** Snapshots that are no longer the latest, which queries planned earlier may still need. */
  private final Cache<TableHandle, Snapshot> replaced =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 4096)
          .weigher((TableHandle handle, Snapshot snapshot) -> 100 + snapshot.rowGroups())
          .expireAfterAccess(Duration.ofHours(1))
          .executor(Runnable::run)
          .build();

  /** The table as it is now. The handle's state is ignored. */
  public Optional<Snapshot> current(String folder, TableHandle table) {
    TableHandle name = nameOf(table);
    for (int tries = 1; ; tries++) {
      SchemaFolder schema = SchemaFolder.list(folder);
      Optional<Path> path = schema.find(name.name());
      try {
        if (path.isEmpty()) {
          return Optional.empty();
        }
        Optional<Inputs> inputs = inputs(schema, path.get());
        if (inputs.isPresent()) {
          return Optional.of(snapshot(name, path.get(), inputs.get()));
        }
        throw new NoSuchFileException(
            path.get().toString(), null, "it was replaced while it was listed");
      } catch (IOException e) {
        if (tries == MAX_TRIES || !(e instanceof NoSuchFileException)) {
          throw SchemaFolder.failure("list", path.get(), e);
        }
      }
    }
  }

  /** The snapshot that a query was planned with, if it is at hand. */
  Optional<Snapshot> planned(TableHandle handle) {
    Known known = latest.getIfPresent(nameOf(handle));
    return known != null && known.snapshot().table().handle().equals(handle)
        ? Optional.of(known.snapshot())
        : Optional.ofNullable(replaced.getIfPresent(handle));
  }

  private static TableHandle nameOf(TableHandle handle) {
    return new TableHandle(handle.catalog(), handle.schema(), handle.name(), "");
  }

  /**
   * The manifest is read first, so every file of the commits that it counts is there to be listed.
   * Empty if the table was dropped or created meanwhile.
   */
  private static Optional<Inputs> inputs(SchemaFolder schema, Path table) throws IOException {
    Listing.follow(table, schema.path());
    Optional<Manifest> manifest = Manifest.read(table);
    List<Listing.Entry> entries =
        Listing.of(
            table,
            schema.path(),
            name -> manifest.isEmpty() || !manifest.get().isUncommitted(name));
    if (!Manifest.read(table).map(Manifest::id).equals(manifest.map(Manifest::id))
        || !Files.exists(table)) {
      return Optional.empty();
    }
    return Optional.of(
        new Inputs(
            entries,
            manifest.map(Manifest::columns).orElse(List.of()),
            JsonFiles.read(schema.options(table), TextOptions.class).orElse(TextOptions.NONE)));
  }

  private Snapshot snapshot(TableHandle name, Path table, Inputs inputs) {
    Known known = latest.getIfPresent(name);
    if (known != null && known.inputs().equals(inputs)) {
      return known.snapshot();
    }
    List<Optional<Content>> contents = contents(table, inputs);
    List<Listing.Entry> entries =
        IntStream.range(0, contents.size())
            .filter(i -> contents.get(i).isPresent())
            .mapToObj(inputs.entries()::get)
            .toList();
    if (entries.isEmpty() && inputs.declared().isEmpty()) {
      throw new StrettoException(
          ErrorCode.BAD_DATA, table + " holds no data, so its columns are not known");
    }
    Snapshot snapshot =
        new Snapshot(
            name, entries, contents.stream().flatMap(Optional::stream).toList(), inputs.declared());
    Known before = latest.asMap().put(name, new Known(inputs, snapshot));
    if (before != null) {
      replaced.put(before.snapshot().table().handle(), before.snapshot());
    }
    return snapshot;
  }

  /** Empty for a text file that is blank. */
  private List<Optional<Content>> contents(Path table, Inputs inputs) {
    List<DataFile> files = inputs.entries().stream().map(Listing.Entry::file).toList();
    Map<FileName.Format, DataFile> formats = new TreeMap<>();
    files.forEach(
        file ->
            formats.putIfAbsent(
                Objects.requireNonNullElse(
                    FileName.of(file.path()).format(), FileName.Format.PARQUET),
                file));
    if (formats.size() > 1) {
      throw new StrettoException(
          ErrorCode.BAD_DATA,
          "%s mixes formats: %s. Move one away, or start its name with _ to hide it."
              .formatted(
                  table,
                  formats.values().stream()
                      .map(DataFile::path)
                      .collect(Collectors.joining(" and "))));
    }
    return formats.isEmpty() || formats.containsKey(FileName.Format.PARQUET)
        ? footers.get().of(files).stream().map(Optional::of).toList()
        : texts.get().of(files, inputs.options());
  }
}
