package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.text.Misfit;
import dev.stretto.catalog.files.text.TextBytes;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Blames the right file for a scan's failure, and fails a scan whose files were not sound. */
final class ScanCheck implements ScanSource.Check {
  private static final int MAX_NAMED_FILES = 5;
  private static final Pattern CSV_LINE = Pattern.compile("CSV Error on Line: (\\d+)");

  /** What DuckDB says, without naming the file, when it cannot decode one. */
  private static final Pattern UNNAMED_DAMAGE =
      Pattern.compile(
          "TProtocolException|don't know what type|[Dd]ecompress|(?i:gzip|zstd|snappy)|Out of buffer|Parquet file is likely corrupted"
              + "|Invalid string encoding found in Parquet|Unsupported page encoding|Dictionary.* out of range");

  private final Map<DataFile, Reader> files;
  private final long started = System.nanoTime();

  ScanCheck(Map<DataFile, Reader> files) {
    this.files = files;
  }

  @Override
  public void after(@Nullable String error) {
    files.keySet().forEach(DataFile::requireUnchanged);
    if (error == null) {
      List<DataFile> text =
          files.entrySet().stream()
              .filter(file -> file.getValue().format() != FileName.Format.PARQUET)
              .map(Map.Entry::getKey)
              .toList();
      if (!text.isEmpty()) {
        TextBytes.requireComplete(text, Duration.ofNanos(System.nanoTime() - started));
      }
          } else {
      // DuckDB may quote the statement, in which every file is named.
      blame(error.split("\n\nLINE ", 2)[0]);
    }
  }

  private void blame(String error) {
    Optional<DataFile> named =
        files.keySet().stream()
            .filter(file -> error.contains(file.path()))
            .max(Comparator.comparing(file -> file.path().length()));
    if (named.isPresent()) {
      DataFile file = named.get();
      Misfit.explain(error, file, Objects.requireNonNull(files.get(file)));
      Matcher line = CSV_LINE.matcher(error);
      throw line.find()
          ? file.bad(Long.parseLong(line.group(1)), cause(error.substring(line.end())))
          : file.bad("cannot be read: " + cause(error));
    }
    if (!files.isEmpty()
        && error.matches("(?s).*(Invalid|IO|Invalid Input) Error.*")
        && UNNAMED_DAMAGE.matcher(error).find()) {
      String names =
          files.keySet().stream()
              .limit(MAX_NAMED_FILES)
              .map(DataFile::path)
              .collect(Collectors.joining(" or "));
      String others =
          files.size() > MAX_NAMED_FILES
              ? " or one of the " + (files.size() - MAX_NAMED_FILES) + " after them"
              : "";
      throw new StrettoException(
          ErrorCode.BAD_DATA, "File " + names + others + " is corrupt: " + cause(error));
    }
  }

  /** Without DuckDB's advice, which is about options that our users do not have. */
  private static String cause(String error) {
    return error
        .split("Possible fixes|Try setting|Try auto ", 2)[0]
        .strip()
        .replaceAll("\\s*\n\\s*", ". ");
  }
}
