package dev.stretto.catalog.files.text;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stretto.catalog.CacheFolder;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Inspector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
  private static final int MIN_SAVED_BYTES = 4 << 20;

  /** How many bytes of text the samples of a table's files share. */
  private static final int BUDGET = 16 << 20;

  private static final int MIN_HEAD = 8 << 10;
  private static final int USUAL_COMPRESSION = 4;
  private static final int LARGE_FILE_HEAD = 2 << 20;
  private static final int MAX_CACHED_COLUMNS = 500_000;

  private record Key(DataFile file, TextOptions options, int budget, boolean whole) {}

  /** How the files of one format are sampled, and how their samples add up. */
  private record Format<T>(
      Cache<Key, Optional<T>> cache,
      Class<T> type,
      BiFunction<DataFile, TextBytes.Head, Optional<T>> sampler,
      BiFunction<List<DataFile>, List<Optional<T>>, List<Optional<Content>>> schema) {}

  private final Cache<Key, Optional<CsvSample>> csv = cache(sample -> sample.columns.size());
  private final Cache<Key, Optional<JsonSample>> json = cache(sample -> sample.root.fields.size());

  private static <T> Cache<Key, Optional<T>> cache(Function<T, Integer> columns) {
    return Caffeine.newBuilder()
        .maximumWeight(Math.min(MAX_CACHED_COLUMNS, Runtime.getRuntime().maxMemory() / 4096))
        .weigher((Key key, Optional<T> sample) -> 2 + sample.map(columns).orElse(0))
        .executor(Runnable::run)
        .build();
  }

  /**
   * @param listed the table's files as far as they are known, all of one format
   * @param share about how much of the table they are
   */
  public Inspector inspector(List<DataFile> listed, double share, TextOptions options) {
    boolean isCsv = FileName.of(listed.get(0).path()).format() == FileName.Format.CSV;
    boolean whole =
        options.sample() != null
            ? !options.sample()
            : !isCsv
                || listed.stream().mapToLong(TextTables::textSize).sum() / share
                    <= MAX_WHOLE_CSV_BYTES;
    // A power of two, so that adding a file seldom makes the others' samples stale.
    int budget =
        whole
            ? LARGE_FILE_HEAD
            : Math.max(MIN_HEAD, BUDGET / Integer.highestOneBit((int) (listed.size() / share)));
    Function<DataFile, Key> keys = file -> new Key(file, options, budget, whole);
    return isCsv
        ? inspector(
            keys,
            new Format<>(
                csv,
                CsvSample.class,
                (file, head) -> CsvSample.of(file, head, options),
                (files, samples) -> CsvSchema.contents(files, samples, options)))
        : inspector(
            keys,
            new Format<>(
                json,
                JsonSample.class,
                JsonSample::of,
                (files, samples) -> JsonSchema.contents(files, samples, options)));
  }

  private static <T> Inspector inspector(Function<DataFile, Key> keys, Format<T> format) {
    List<DataFile> files = new ArrayList<>();
    List<Optional<T>> samples = new ArrayList<>();
    return new Inspector() {
      @Override
      public void add(List<DataFile> more) {
        samples.addAll(more.parallelStream().map(keys).map(key -> cached(key, format)).toList());
        files.addAll(more);
      }

      @Override
      public List<Optional<Content>> contents() {
        return format.schema().apply(files, samples);
      }
    };
  }

  private static <T> Optional<T> cached(Key key, Format<T> format) {
    Supplier<Optional<T>> reader = () -> sample(key, format.sampler());
    boolean large = key.whole() && textSize(key.file()) >= MIN_SAVED_BYTES;
    return format
        .cache()
        .get(key, unseen -> large ? saved(key, format.type(), reader) : reader.get());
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

  static String compression(DataFile file) {
    FileName.Compression compression = FileName.of(file.path()).compression();
    return compression == FileName.Compression.NONE
        ? ""
        : ", compression = '" + compression.name().toLowerCase(Locale.ROOT) + "'";
  }

  static Content content(
      Content.Layout layout,
      long sampledRows,
      double share,
      List<CsvCuts.Part> parts,
      List<Evidence> columns) {
    double groupsRead = share * Math.max(1, parts.size());
    List<Content.ColumnChunk> chunks =
        columns.stream()
            .map(column -> new Content.ColumnChunk(null, -1, (long) (column.bytes / groupsRead)))
            .toList();
    List<Content.RowGroup> groups = new ArrayList<>();
    long firstRow = 0;
    for (CsvCuts.Part part : parts) {
      groups.add(new Content.RowGroup(firstRow, part.rows(), chunks, part.bytes()));
      firstRow += part.rows();
    }
    if (parts.isEmpty() && (sampledRows > 0 || share < 1)) {
      groups.add(new Content.RowGroup(0, Math.max(1, (long) (sampledRows / share)), chunks, null));
    }
    return new Content(
        layout,
        groups,
        sorted ->
            IntStream.range(0, columns.size())
                .boxed()
                .collect(Collectors.toMap(i -> i, i -> columns.get(i).sample())));
  }
}
