package dev.stretto.catalog.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.stretto.catalog.Glance;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.folder.SchemaFolder;
import dev.stretto.catalog.files.format.Inspector;
import dev.stretto.catalog.files.parquet.Footers;
import dev.stretto.catalog.files.scan.Snapshot;
import dev.stretto.catalog.files.text.TextOptions;
import dev.stretto.catalog.files.text.TextTables;
import dev.stretto.model.table.TableHandle;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Lists a table for every query, and looks inside its files only when the listing has changed. */
final class Snapshots {
  private static final int MAX_TRIES = 5;
  private static final int MAX_SNAPSHOTS = 1_000;

  /** With more than this share of a table inspected, the rest is sooner waited for. */
  private static final double MAX_GLANCED_SHARE = 0.5;

  /**
   * Each snapshot of a growing table takes in all its files so far, so they come ever more seldom.
   */
  private static final int STEPS_PER_DOUBLING = 3;

  private record Known(Survey.Inputs inputs, Snapshot snapshot) {}

  private interface Finder<T> {
    T from(Survey survey) throws IOException;
  }

  private final Duration patience;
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

  /** Each is kept alive by its glance. */
  private final Map<TableHandle, GrowingTable> growing = new MapMaker().weakValues().makeMap();

  /** For the handle of a growing table that was confirmed, that of its whole snapshot. */
  private final Cache<TableHandle, TableHandle> grown =
      Caffeine.newBuilder().maximumSize(MAX_SNAPSHOTS).executor(Runnable::run).build();

  /**
   * @param patience how long a glance waits for a table's files to be listed, and then inspected
   */
  Snapshots(Duration patience) {
    this.patience = patience;
  }

  /** The table as it is now. The handle's state is ignored. */
  Optional<Snapshot> current(String folder, TableHandle table) {
    return find(folder, table, this::complete);
  }

  Optional<Glance> glance(String folder, TableHandle table) {
    return find(folder, table, this::glance);
  }

  /** The snapshot that a query was planned with, if it is at hand. */
  Optional<Snapshot> planned(TableHandle planned) {
    TableHandle handle = whole(planned);
    Known known = latest.getIfPresent(nameOf(handle));
    return known != null && known.snapshot().table().handle().equals(handle)
        ? Optional.of(known.snapshot())
        : Optional.ofNullable(replaced.getIfPresent(handle));
  }

  /** The same handle, unless it is that of a glance. */
  TableHandle whole(TableHandle handle) {
    return Objects.requireNonNullElse(grown.getIfPresent(handle), handle);
  }

  Optional<GrowingTable> growing(TableHandle handle) {
    return Optional.ofNullable(growing.get(handle));
  }

  private static TableHandle nameOf(TableHandle handle) {
    return new TableHandle(handle.catalog(), handle.schema(), handle.name(), "");
  }

  private <T> Optional<T> find(String folder, TableHandle table, Finder<T> finder) {
    for (int tries = 1; ; tries++) {
      SchemaFolder schema = SchemaFolder.list(folder);
      Optional<Path> path = schema.find(table.name());
      if (path.isEmpty()) {
        return Optional.empty();
      }
      try {
        return Optional.of(
            finder.from(new Survey(nameOf(table), schema, path.get(), this::inspector)));
      } catch (IOException e) {
        if (tries == MAX_TRIES || !(e instanceof NoSuchFileException)) {
          throw SchemaFolder.failure("list", path.get(), e);
        }
      }
    }
  }

  private Inspector inspector(
      FileName.Format format, List<DataFile> listed, double share, TextOptions options) {
    return format == FileName.Format.PARQUET
        ? footers.get().inspector()
        : texts.get().inspector(listed, share, options);
  }

  private Snapshot complete(Survey survey) throws IOException {
    survey.list(Deadline.NEVER);
    Known known = latest.getIfPresent(survey.name());
    if (known != null && known.inputs().equals(survey.inputs())) {
      return known.snapshot();
    }
    survey.inspect(Deadline.NEVER);
    return remember(survey, survey.snapshot());
  }

  private Snapshot remember(Survey survey, Snapshot snapshot) {
    // Worked out here, since the scheduler's event loop will ask for it.
    snapshot.table();
    Known before = latest.asMap().put(survey.name(), new Known(survey.inputs(), snapshot));
    if (before != null) {
      replaced.put(before.snapshot().table().handle(), before.snapshot());
    }
    return snapshot;
  }

  private Glance glance(Survey survey) throws IOException {
    boolean listed = survey.list(Deadline.after(patience));
    Known known = latest.getIfPresent(survey.name());
    if (known != null && !listed) {
      // Most tables are as they were last time.
      Table before = known.snapshot().table();
      return new Glance(before, rest(survey, paused -> completion(complete(paused), before)));
    }
    if (known != null && known.inputs().equals(survey.inputs())) {
      return Glance.whole(known.snapshot().table());
    }
    survey.inspect(Deadline.after(patience));
    Optional<Snapshot> first =
        survey.share() < MAX_GLANCED_SHARE ? survey.partialSnapshot() : Optional.empty();
    if (first.isEmpty()) {
      return Glance.whole(complete(survey).table());
    }
    GrowingTable table = new GrowingTable(first.get(), survey.share());
    growing.put(table.table().handle(), table);
    return new Glance(table.table(), rest(survey, paused -> grow(table, paused)));
  }

  private static Glance.Completion completion(Snapshot whole, Table guessed) {
    return new Glance.Completion(
        whole.table(),
        whole.table().handle().equals(guessed.handle())
            && whole.table().columns().equals(guessed.columns()));
  }

  private static Glance.Rest rest(Survey survey, Finder<Glance.Completion> finder) {
    return () -> {
      try {
        return finder.from(survey);
      } catch (IOException e) {
        throw SchemaFolder.failure("list", survey.path(), e);
      }
    };
  }

  private Glance.Completion grow(GrowingTable table, Survey survey) throws IOException {
    long start = System.nanoTime();
    try {
      boolean agrees = true;
      for (Duration step = patience; !survey.advance(step); ) {
        agrees =
            agrees && survey.partialSnapshot().map(more -> table.grow(more, false)).orElse(true);
        step = patience.plusNanos((System.nanoTime() - start) / STEPS_PER_DOUBLING);
      }
      Snapshot whole = survey.snapshot();
      boolean confirmed = table.grow(whole, true);
      remember(survey, whole);
      if (confirmed) {
        grown.put(table.table().handle(), whole.table().handle());
        growing.remove(table.table().handle());
      }
      return new Glance.Completion(whole.table(), confirmed);
    } finally {
      table.abandon();
    }
  }
}
