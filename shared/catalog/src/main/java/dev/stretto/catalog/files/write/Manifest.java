package dev.stretto.catalog.files.write;

import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.model.type.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The record in a table's folder of what Stretto has written there. Replacing it is what commits an
 * insert of several renames: a file's name has the table's id and its commit's number, and readers
 * leave out files of commits that are not yet counted.
 *
 * @param columns empty if Stretto did not create the table, but only inserted into it
 */
public record Manifest(String id, long commits, List<Column> columns, List<String> partitionedBy) {
  private static final String NAME = "_stretto.json";
  private static final Pattern PART =
      Pattern.compile("part-(\\p{XDigit}+)-(\\d{1,18})-\\d+\\.parquet");

  static Manifest first(List<Column> columns, List<String> partitionedBy) {
    return new Manifest(
        Long.toHexString(UUID.randomUUID().getLeastSignificantBits()), 0, columns, partitionedBy);
  }

  public static Optional<Manifest> read(Path table) {
    return JsonFiles.read(table.resolve(NAME), Manifest.class);
  }

  void write(Path table) throws IOException {
    JsonFiles.write(table.resolve(NAME), this);
  }

  Manifest next() {
    return new Manifest(id, commits + 1, columns, partitionedBy);
  }

  /** The name of one of the last commit's files. */
  String fileName(int number) {
    return "part-" + id + "-" + commits + "-" + number + ".parquet";
  }

  /** Whether the file may be deleted with the table. */
  boolean owns(String fileName) {
    return commitOf(fileName) > 0
        || fileName.equals(NAME)
        || fileName.equals(JsonFiles.DRAFT)
        || fileName.equals(".DS_Store");
  }

  public boolean isUncommitted(String fileName) {
    return commitOf(fileName) > commits;
  }

  private long commitOf(String fileName) {
    Matcher part = PART.matcher(fileName);
    return part.matches() && part.group(1).equals(id) ? Long.parseLong(part.group(2)) : 0;
  }
}
