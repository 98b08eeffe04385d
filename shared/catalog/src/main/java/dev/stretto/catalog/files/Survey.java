package dev.stretto.catalog.files;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.folder.SchemaFolder;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Inspector;
import dev.stretto.catalog.files.scan.Snapshot;
import dev.stretto.catalog.files.text.TextOptions;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One listing of a table and look inside its files, which can stop at a deadline and go on. */
final class Survey {
  /** Files are inspected this many at a time, so a smaller table is never seen in part. */
  private static final int BATCH = 256;

  /** All that a snapshot depends on. */
  record Inputs(List<Listing.Entry> entries, List<Column> declared, TextOptions options) {}

  interface Inspectors {
    /** For a table of which these files, all of the format, are about this share. */
    Inspector of(FileName.Format format, List<DataFile> listed, double share, TextOptions options);
  }

  private final TableHandle name;
  private final Path table;
  private final Inspectors inspectors;
  private final Optional<Manifest> manifest;
  private final Listing listing;
  private final Inputs inputs;
  private final Map<FileName.Format, DataFile> formats = new TreeMap<>();
  private final List<DataFile> files = new ArrayList<>();
  private @Nullable Inspector inspector;
  private int inspected;
  private boolean listed;

  /**
   * The manifest is read first, so every file of the commits that it counts is there to be listed.
   */
  Survey(TableHandle name, SchemaFolder schema, Path table, Inspectors inspectors)
      throws IOException {
    Listing.follow(table, schema.path());
    Optional<Manifest> found = Manifest.read(table);
    this.name = name;
    this.table = table;
    this.inspectors = inspectors;
    this.manifest = found;
    this.listing =
        new Listing(
            table, schema.path(), file -> found.isEmpty() || !found.get().isUncommitted(file));
    this.inputs =
        new Inputs(
            listing.entries(),
            found.map(Manifest::columns).orElse(List.of()),
            JsonFiles.read(schema.options(table), TextOptions.class).orElse(TextOptions.NONE));
  }

  TableHandle name() {
    return name;
  }

  Path path() {
    return table;
  }

  /** Its entries grow until the table is listed. */
  Inputs inputs() {
    return inputs;
  }

  /** Finds at least one more file, if there is one. Returns whether all have been found. */
  boolean list(Deadline deadline) throws IOException {
    int known = listing.entries().size();
    while (!listing.isComplete() && (!deadline.hasPassed() || listing.entries().size() == known)) {
      listing.advance();
    }
    if (listing.isComplete() && !listed) {
      if (!Manifest.read(table).map(Manifest::id).equals(manifest.map(Manifest::id))
          || !Files.exists(table)) {
        throw new NoSuchFileException(
            table.toString(), null, "it was replaced while it was listed");
      }
      listed = true;
    }
    return listed;
  }

  /** Looks inside at least one more batch. Returns whether the table has no other files. */
  boolean inspect(Deadline deadline) {
    admitListed();
    while (inspected < files.size()) {
      if (inspector == null) {
        inspector =
            inspectors.of(
                formats.keySet().iterator().next(), files, listing.share(), inputs.options());
      }
      List<DataFile> batch = files.subList(inspected, Math.min(files.size(), inspected + BATCH));
      inspector.add(batch);
      inspected += batch.size();
      if (deadline.hasPassed()) {
        break;
      }
    }
    return listed && inspected == files.size();
  }

  /** Lists for about this long, and inspects for as long. Returns whether the table has no more. */
  boolean advance(Duration each) throws IOException {
    list(Deadline.after(each));
    return inspect(Deadline.after(each));
  }

  private void admitListed() {
    for (Listing.Entry entry : inputs.entries().subList(files.size(), inputs.entries().size())) {
      FileName.Format format = FileName.of(entry.file().path()).format();
      formats.putIfAbsent(
          Objects.requireNonNullElse(format, FileName.Format.PARQUET), entry.file());
      files.add(entry.file());
    }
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
  }

  /** About how much of the table has been inspected. */
  double share() {
    return listing.share() * inspected / Math.max(1, inputs.entries().size());
  }

  /** Of the files inspected so far. */
  Snapshot snapshot() {
    List<Optional<Content>> contents = inspector == null ? List.of() : inspector.contents();
    List<Listing.Entry> entries =
        IntStream.range(0, contents.size())
            .filter(i -> contents.get(i).isPresent())
            .mapToObj(inputs.entries()::get)
            .toList();
    if (entries.isEmpty() && inputs.declared().isEmpty()) {
      throw new StrettoException(
          ErrorCode.BAD_DATA, table + " holds no data, so its columns are not known");
    }
    return new Snapshot(
        name, entries, contents.stream().flatMap(Optional::stream).toList(), inputs.declared());
  }

  /** Empty if the files so far make no table, which the rest may yet mend. */
  Optional<Snapshot> partialSnapshot() {
    try {
      return Optional.of(snapshot());
    } catch (StrettoException tooFewFiles) {
      return Optional.empty();
    }
  }
}
