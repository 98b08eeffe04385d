package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.text.Misfit;
import dev.stretto.catalog.files.text.TextBytes;
import dev.stretto.engine.instance.Engine;
import dev.stretto.model.error.StrettoException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Blames the right file for a scan's failure, and fails a scan whose files were not sound. */
final class ScanCheck implements ScanSource.Check {
  private static final Pattern CSV_LINE = Pattern.compile("CSV Error on Line: (\\d+)");

  /** How DuckDB may start a message, with no file's name in it, when it cannot decode one. */
  private static final Pattern UNNAMED_DAMAGE =
      Pattern.compile(
          "(Invalid|IO|Serialization|INTERNAL) Error|(?i:malformed json|parquet|gzip|zstd|snappy|decompress)");

  private final Map<DataFile, Reader> files;

  ScanCheck(Map<DataFile, Reader> files) {
    this.files = files;
  }

  @Override
  public void after(@Nullable String error, Engine engine) {
    files.keySet().forEach(DataFile::requireUnchanged);
    if (error == null) {
      files.entrySet().stream()
          .filter(file -> file.getValue().sampled())
          .forEach(file -> TextBytes.requireComplete(file.getKey()));
    } else {
      // DuckDB may quote the statement, in which every file is named.
      blame(error.split("\n\nLINE ", 2)[0], engine);
    }
  }

  private void blame(String error, Engine engine) {
    Optional<DataFile> named =
        files.keySet().stream()
            .filter(file -> error.contains(file.path()))
            .max(Comparator.comparing(file -> file.path().length()));
    if (named.isPresent()) {
      throw fault(named.get(), error);
    }
    if (UNNAMED_DAMAGE.matcher(error).find()) {
      files.forEach((file, reader) -> readAlone(file, reader, engine));
    }
  }

  private void readAlone(DataFile file, Reader reader, Engine engine) {
    try {
      engine.query(
          "SELECT max(hash(COLUMNS(*))) FROM " + reader.over(List.of(file)), ResultSet::next);
    } catch (SQLException e) {
      throw fault(file, String.valueOf(e.getMessage()));
    }
  }

  private StrettoException fault(DataFile file, String error) {
    Misfit.explain(error, file, Objects.requireNonNull(files.get(file)));
    Matcher line = CSV_LINE.matcher(error);
    return line.find()
        ? file.bad(Long.parseLong(line.group(1)), cause(error.substring(line.end())))
        : file.bad(
            "cannot be read: "
                + cause(error.replaceFirst("(?s)^.*pending query result\\s*Error: ", "")));
  }

  /** Without DuckDB's advice, which is about options that our users do not have. */
  private static String cause(String error) {
    return error
        .split("Possible fixes|Try setting|Try auto ", 2)[0]
        .strip()
        .replaceAll("\\s*\n\\s*", ". ");
  }
}
