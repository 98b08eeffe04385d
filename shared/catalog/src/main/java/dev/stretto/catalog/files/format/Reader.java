package dev.stretto.catalog.files.format;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.engine.type.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call of one of DuckDB's file readers, whose columns are then named by {@link #column}.
 *
 * @param options those after the list of files, each with a comma before it
 * @param filter a condition that rows must meet
 * @param dialect null unless the files are CSV
 * @param sampled whether planning saw only the start of the files
 */
public record Reader(
    FileName.Format format,
    String options,
    int columns,
    @Nullable String filter,
    @Nullable Dialect dialect,
    boolean sampled) {
  /** By position, so that no name in a file can hide one of the reader's own columns. */
  public static String column(int position) {
    return "c" + position;
  }

  /** A FROM item. */
  public String over(List<DataFile> files) {
    return "read_%s([%s], hive_partitioning = false%s) AS t(%s)"
        .formatted(
            format.name().toLowerCase(Locale.ROOT),
            files.stream()
                .map(file -> SqlText.string(pattern(file)))
                .collect(Collectors.joining(", ")),
            options,
            IntStream.range(0, columns).mapToObj(Reader::column).collect(Collectors.joining(", ")));
  }

  /** DuckDB takes every path for a glob. */
  private static String pattern(DataFile file) {
    String pattern = file.path().replace("[", "[[]").replace("*", "[*]").replace("?", "[?]");
    if (pattern.indexOf('\\') >= 0 && !pattern.equals(file.path())) {
      throw file.bad("cannot be read, since its path has both a backslash and one of * ? [");
    }
    return pattern;
  }
}
