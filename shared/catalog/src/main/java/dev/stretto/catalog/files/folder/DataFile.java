package dev.stretto.catalog.files.folder;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;

/**
 * One version of a file.
 *
 * @param path absolute, with no link in it
 * @param modified in epoch microseconds
 */
public record DataFile(String path, long size, long modified) {
  static DataFile of(Path path, BasicFileAttributes attributes) {
    return new DataFile(
        path.toString(),
        attributes.size(),
        attributes.lastModifiedTime().to(TimeUnit.MICROSECONDS));
  }

  /** Fails unless the file is still this version. */
  public void requireUnchanged() {
    Path file = Path.of(path);
    try {
      if (!equals(of(file, Files.readAttributes(file, BasicFileAttributes.class)))) {
        throw raced("changed");
      }
    } catch (NoSuchFileException gone) {
      throw raced("vanished");
    } catch (IOException e) {
      throw bad("cannot be read: " + e);
    }
  }

  private StrettoException raced(String how) {
    return new StrettoException(
        Failure.retriable(
            ErrorCode.BAD_DATA, "File " + path + " " + how + " while the query was running"));
  }

  /** The problem continues a sentence that starts with the file's name. */
  public StrettoException bad(String problem) {
    return new StrettoException(ErrorCode.BAD_DATA, "File " + path + " " + problem);
  }

  public StrettoException bad(long line, String problem) {
    return new StrettoException(
        ErrorCode.BAD_DATA, "File " + path + ", line " + line + ": " + problem);
  }
}
