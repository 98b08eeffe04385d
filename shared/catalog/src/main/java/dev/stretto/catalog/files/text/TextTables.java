package dev.stretto.catalog.files.text;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stretto.catalog.CacheFolder;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Names;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.engine.type.SqlText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Chooses the schema of a CSV or JSON table. Its files are read whole, once, so that the types suit
 * every row. A very large CSV table is sampled instead, and its tasks check each value. JSON is
 * not, since no task would notice a key that the sample lacks.
 */
public final class TextTables {
  private static final long MAX_WHOLE_CSV_BYTES = 1L << 30;
  private static final int MIN_SAVED_BYTES = 8 << 20;

  /** How many bytes of text the samples of a table's files share. */
  private static final int BUDGET = 16 << 20;

  private static final int MIN_HEAD = 8 << 10;
  private static final int USUAL_COMPRESSION = 4;
  private static final int LARGE_FILE_HEAD = 2 << 20;
  private static final int MAX_CACHED_COLUMNS = 500_000;

  private record Key(DataFile file, TextOptions options, int budget, boolean whole) {}

  private record LayoutKey(Reader reader, CsvHeader header, boolean whole) {}

  private final Cache<Key, Optional<CsvSample>> csv = cache(sample -> sample.columns.size());
  private final Cache<Key, Optional<JsonSample>> json = cache(sample -> sample.root.fields.size());

  private static <T> Cache<Key, Optional<T>> cache(Function<T, Integer> columns) {
    return Caffeine.newBuilder()
        .maximumWeight(Math.min(MAX_CACHED_COLUMNS, Runtime.getRuntime().maxMemory() / 4096))
        .weigher((Key key, Optional<T> sample) -> 2 + sample.map(columns).orElse(0))
        .executor(Runnable::run)
        .build();
  }

  /** One for each file, empty if it is blank. The files are all of one format. */
  public List<Optional<Content>> of(List<DataFile> files, TextOptions options) {
    return FileName.of(files.get(0).path()).format() == FileName.Format.CSV
        ? csv(
            files,
            sample(
                files,
                options,
                csv,
                CsvSample.class,
                (file, head) -> CsvSample.of(file, head, options)),
            options)
        : json(files, sample(files, options, json, JsonSample.class, JsonSample::of), options);
  }

  private static <T> List<Optional<T>> sample(
      List<DataFile> files,
      TextOptions options,
      Cache<Key, Optional<T>> cache,
      Class<T> type,
      BiFunction<DataFile, TextBytes.Head, Optional<T>> sampler) {
    boolean whole =
        options.sample() != null
            ? !options.sample()
            : FileName.of(files.get(0).path()).format() == FileName.Format.JSON
                || files.stream().mapToLong(TextTables::textSize).sum() <= MAX_WHOLE_CSV_BYTES;
    // A power of two, so that adding a file seldom makes the others' samples stale.
    int budget =
        whole ? LARGE_FILE_HEAD : Math.max(MIN_HEAD, BUDGET / Integer.highestOneBit(files.size()));
    return files.parallelStream()
        .map(
            file ->
                cache.get(
                    new Key(file, options, budget, whole),
                    key ->
                        whole && textSize(file) >= MIN_SAVED_BYTES
                            ? saved(key, type, () -> sample(key, sampler))
                            : sample(key, sampler)))
        .toList();
  }

  private static <T> Optional<T> saved(Key key, Class<T> type, Supplier<Optional<T>> reader) {
    try {
      return new SavedSamples(CacheFolder.create()).get(key.file(), key.options(), type, reader);
    } catch (IOException noCacheFolder) {
      return reader.get();
    }
  }

  private static <T> Optional<T> sample(
      Key key, BiFunction<DataFile, TextBytes.Head, Optional<T>> sampler) {
    DataFile file = key.file();
    int limit = Math.min(key.budget(), LARGE_FILE_HEAD);
    while (true) {
      TextBytes.Head head = TextBytes.head(file, limit, key.whole());
      Optional<T> sample = sampler.apply(file, head);
      if (sample.isPresent() || head.whole()) {
        return sample;
      }
      if (limit == BUDGET) {
        throw file.bad("has no whole row in its first " + (BUDGET >> 20) + " MB");
      }
      limit = Math.min(BUDGET, 8 * limit);
    }
  }

  private static long textSize(DataFile file) {
    return file.size()
        * (FileName.of(file.path()).compression() == FileName.Compression.NONE
            ? 1
            : USUAL_COMPRESSION);
  }

  private static List<Optional<Content>> csv(
      List<DataFile> files, List<Optional<CsvSample>> samples, TextOptions options) {
    // Files of one dialect are judged together; others may write the same values differently.
    Map<Character, Map<String, Evidence>> merged = new HashMap<>();
    Set<String> names = new HashSet<>();
    for (int i = 0; i < files.size(); i++) {
      CsvSample sample = samples.get(i).orElse(null);
      if (sample != null) {
        if (!names.isEmpty() && Collections.disjoint(names, sample.columns.keySet())) {
          throw files
              .get(i)
              .bad(
                  "has no column in common with the table's other files. If they have no header, "
                      + TextOptions.advice("\"header_line\": 0")
                      + ".");
        }
        names.addAll(sample.columns.keySet());
        Map<String, Evidence> columns =
            merged.computeIfAbsent(sample.dialect.delimiter(), unseen -> new HashMap<>());
        sample.columns.forEach(
            (name, evidence) ->
                columns.computeIfAbsent(name, unseen -> new Evidence()).add(evidence));
      }
    }
    for (String name : options.forced().keySet()) {
      if (!names.isEmpty() && !names.contains(name.toLowerCase(Locale.ROOT))) {
        throw files.get(0).bad("has no column '" + name + "', which its table's options name");
      }
    }
    Map<LayoutKey, Content.Layout> layouts = new HashMap<>();
    return samples.stream()
        .map(
            found ->
                found.map(
                    sample -> {
                      Reader reader = sample.reader();
                      Map<String, Evidence> columns =
                          Objects.requireNonNull(merged.get(sample.dialect.delimiter()));
                      Content.Layout layout =
                          layouts.computeIfAbsent(
                              new LayoutKey(reader, sample.header, sample.share == 1),
                              unseen ->
                                  new Content.Layout(reader, csvRow(sample, columns, options)));
                      return content(
                          layout, sample.rows, sample.share, List.copyOf(sample.columns.values()));
                    }))
        .toList();
  }

  private static Stored csvRow(
      CsvSample sample, Map<String, Evidence> merged, TextOptions options) {
    Conventions conventions =
        Conventions.of(merged.values(), sample.dialect.delimiter() == ';', options);
    List<Stored> columns = new ArrayList<>();
    for (String name : sample.columns.keySet()) {
      Evidence evidence = Objects.requireNonNull(merged.get(name));
      columns.add(
          conventions.choose(
              name, Integer.toString(columns.size()), evidence, sample.header.padded()));
    }
    // Spreadsheets leave delimiters after the last column.
    for (int last = columns.size() - 1;
        last > 0 && sample.share == 1 && sample.header.cells().get(last).isBlank();
        last--) {
      Evidence evidence = Objects.requireNonNull(merged.get(columns.get(last).name()));
      if (evidence.values > 0 || evidence.sawMarker) {
        break;
      }
      columns.remove(last);
    }
    return Stored.row("", columns);
  }

  private static List<Optional<Content>> json(
      List<DataFile> files, List<Optional<JsonSample>> samples, TextOptions options) {
    JsonValues merged = new JsonValues();
    for (int i = 0; i < files.size(); i++) {
      int known = merged.fields.size();
      samples.get(i).ifPresent(sample -> merged.add(sample.root));
      Optional<String> clash = merged.fields.size() == known ? Optional.empty() : merged.clash();
      if (clash.isPresent()) {
        throw files
            .get(i)
            .bad("gives the table the keys " + clash.get() + ", which differ only in case");
      }
      if (samples.get(i).isPresent() && merged.fields.containsKey("")) {
        throw files.get(i).bad("has an empty key, which cannot name a column");
      }
    }
    Set<String> seen = Set.copyOf(Names.distinct(List.copyOf(merged.fields.keySet())));
    options.forced().keySet().stream()
        .filter(key -> !seen.contains(key.toLowerCase(Locale.ROOT)))
        .forEach(key -> merged.fields.put(key, new JsonValues()));
    if (merged.fields.isEmpty()) {
      return Collections.nCopies(files.size(), Optional.empty());
    }
    Conventions conventions =
        Conventions.of(
            merged.fields.values().stream().map(field -> field.scalars).toList(), false, options);
    Stored row =
        Stored.row(
            "",
            merged.fields.entrySet().stream()
                .map(field -> field.getValue().stored(field.getKey(), conventions))
                .toList());
    String columns =
        row.children().stream()
            .map(
                column ->
                    SqlText.identifier(column.name())
                        + ": "
                        + SqlText.string(JsonValues.readerType(column)))
            .collect(Collectors.joining(", ", ", records = true, columns = {", "}"));
    Map<Reader, Content.Layout> layouts = new HashMap<>();
    JsonValues absent = new JsonValues();
    return IntStream.range(0, files.size())
        .mapToObj(
            i ->
                samples
                    .get(i)
                    .map(
                        sample ->
                            content(
                                layouts.computeIfAbsent(
                                    new Reader(
                                        FileName.Format.JSON,
                                        ", format = '"
                                            + sample.format
                                            + "'"
                                            + compression(files.get(i))
                                            + columns,
                                        row.children().size(),
                                        null,
                                        null,
                                        sample.share < 1),
                                    reader -> new Content.Layout(reader, row)),
                                sample.rows,
                                sample.share,
                                merged.fields.keySet().stream()
                                    .map(
                                        key -> sample.root.fields.getOrDefault(key, absent).scalars)
                                    .toList())))
        .toList();
  }

  static String compression(DataFile file) {
    FileName.Compression compression = FileName.of(file.path()).compression();
    return compression == FileName.Compression.NONE
        ? ""
        : ", compression = '" + compression.name().toLowerCase(Locale.ROOT) + "'";
  }

  private static Content content(
      Content.Layout layout, long sampledRows, double share, List<Evidence> columns) {
    List<Content.ColumnChunk> chunks =
        columns.stream()
            .map(column -> new Content.ColumnChunk(null, -1, (long) (column.bytes / share)))
            .toList();
    return new Content(
        layout,
        sampledRows == 0 && share == 1
            ? List.of()
            : List.of(new Content.RowGroup(0, Math.max(1, (long) (sampledRows / share)), chunks)),
        sorted ->
            IntStream.range(0, columns.size())
                .boxed()
                .collect(Collectors.toMap(i -> i, i -> columns.get(i).sample())));
  }
}
