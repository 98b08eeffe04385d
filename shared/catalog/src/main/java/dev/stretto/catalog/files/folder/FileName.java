package dev.stretto.catalog.files.folder;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a name's extensions say.
 *
 * @param stem the name without them
 * @param format null if they name none
 */
public record FileName(String stem, @Nullable Format format, Compression compression) {
  private static final Map<String, Format> FORMATS =
      Map.of(
          "parquet",
          Format.PARQUET,
          "parq",
          Format.PARQUET,
          "pq",
          Format.PARQUET,
          "csv",
          Format.CSV,
          "tsv",
          Format.CSV,
          "tab",
          Format.CSV,
          "jsonl",
          Format.JSON,
          "ndjson",
          Format.JSON,
          "json",
          Format.JSON);
  private static final Map<String, Compression> COMPRESSIONS =
      Map.of(
          "gz",
          Compression.GZIP,
          "gzip",
          Compression.GZIP,
          "zst",
          Compression.ZSTD,
          "zstd",
          Compression.ZSTD);

  public enum Format {
    PARQUET,
    CSV,
    JSON
  }

  public enum Compression {
    NONE,
    GZIP,
    ZSTD
  }

  public static FileName of(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    Compression compression = COMPRESSIONS.getOrDefault(extension(name), Compression.NONE);
    String inner = compression == Compression.NONE ? name : withoutExtension(name);
    Format format = FORMATS.get(extension(inner));
    return new FileName(format == null ? name : withoutExtension(inner), format, compression);
  }

  private static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  private static String withoutExtension(String name) {
    return name.substring(0, name.lastIndexOf('.'));
  }

  /** Hadoop's convention, and the lock files and folder markers that other programs leave. */
  public static boolean hidden(String name) {
    return name.startsWith(".")
        || name.startsWith("~$")
        || name.endsWith("_$folder$")
        || (name.startsWith("_") && name.indexOf('=') < 0);
  }
}
