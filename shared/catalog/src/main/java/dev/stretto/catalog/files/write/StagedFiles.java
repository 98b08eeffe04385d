package dev.stretto.catalog.files.write;

import dev.stretto.catalog.TableWriter;
import dev.stretto.catalog.files.folder.HiveNames;
import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.folder.SchemaFolder;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.type.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One attempt's files, in a folder of its own under the write's. DuckDB partitions them by tagged
 * text, since its own folder names confuse NULL with some strings; they get Hive's names at commit.
 */
final class StagedFiles implements TableWriter.Staging {
  private static final String FILE_SIZE = "256MB";
  private static final String VALUE_TAG = "v";
  private static final String NULL_TAG = "n";

  /**
   * A staged file, by its path in the write's folder, and the table's folder that it belongs in.
   */
  record Staged(String path, String partition) {}

  record Report(List<Staged> files) {}

  private final WriteHandle write;
  private final List<String> keys;
  private final Path writeFolder;
  private final Path folder;
  private final String select;

  StagedFiles(WriteHandle write, Path writeFolder, AttemptId attempt, String select) {
    this.write = write;
    this.keys = Target.of(write).partitionedBy();
    this.writeFolder = writeFolder;
    this.folder =
        writeFolder.resolve(attempt.stage() + "." + attempt.task() + "." + attempt.attempt());
    this.select = select;
  }

  @Override
  public String statement() {
    List<String> names = write.columns().stream().map(Column::name).toList();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String column = Reader.column(i);
      String value =
          keys.contains(names.get(i))
              ? "coalesce('%s' || CAST(%s AS VARCHAR), '%s')".formatted(VALUE_TAG, column, NULL_TAG)
              : ParquetValues.encode(column, write.columns().get(i).type());
      values.add(value + " AS " + SqlText.identifier(names.get(i)));
    }
    return "COPY (SELECT %s FROM (%s) AS t(%s)) TO %s (FORMAT parquet, %s)"
        .formatted(
            String.join(", ", values),
            select,
            IntStream.range(0, names.size())
                .mapToObj(Reader::column)
                .collect(Collectors.joining(", ")),
            SqlText.string(folder.toString()),
            keys.isEmpty()
                ? "FILE_SIZE_BYTES '" + FILE_SIZE + "'"
                : keys.stream()
                    .map(SqlText::identifier)
                    .collect(Collectors.joining(", ", "PARTITION_BY (", ")")));
  }

  @Override
  public Written finish(long rows) {
    List<Staged> staged = new ArrayList<>();
    if (rows > 0 || Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          JsonFiles.sync(file);
          staged.add(new Staged(writeFolder.relativize(file).toString(), partition(file)));
        }
      } catch (IOException e) {
        throw SchemaFolder.failure("write", folder, e);
      }
    }
    return new Written(rows, Opaque.write(new Report(staged)));
  }

  private String partition(Path file) {
    Path staged = folder.relativize(file);
    List<String> folders = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String name = staged.getName(i).toString();
      String tagged = HiveNames.unescape(name.substring(name.lastIndexOf('=') + 1));
      if (tagged.equals(VALUE_TAG)) {
        throw new StrettoException(
            ErrorCode.NOT_SUPPORTED,
            "Partition column '%1$s' has an empty string, which Hive's folder names cannot tell from NULL. Write nullif(%1$s, '') or another value."
                .formatted(keys.get(i)));
      }
      folders.add(
          HiveNames.folder(
              keys.get(i), tagged.equals(NULL_TAG) ? null : tagged.substring(VALUE_TAG.length())));
    }
    return String.join("/", folders);
  }
}
