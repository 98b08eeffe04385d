package dev.stretto.catalog.files.text;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.io.CountingInputStream;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.model.error.StrettoException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/** Reads the bytes of text files, compressed or not. */
public final class TextBytes {
  private static final int BUFFER_BYTES = 16 << 10;
  private static final int TAIL_BYTES = 4 << 10;
  private static final int ALWAYS_CHECKED_BYTES = 32 << 20;
  private static final int MAX_REMEMBERED = 100_000;

  /** Inflating is quicker than DuckDB's parsing, but DuckDB may have used several cores. */
  private static final int PATIENCE = 2 * Runtime.getRuntime().availableProcessors();

  private static final Cache<DataFile, Boolean> COMPLETE =
      Caffeine.newBuilder().maximumSize(MAX_REMEMBERED).executor(Runnable::run).build();

  /**
   * The start of a file, without any byte-order mark.
   *
   * @param share about how much of the file it is; exactly 1 if all
   */
  record Head(String text, double share) {
    boolean whole() {
      return share == 1;
    }
  }

  private TextBytes() {}

  static InputStream open(DataFile file) throws IOException {
    return inflate(file, new FileInputStream(file.path()));
  }

  private static InputStream inflate(DataFile file, InputStream raw) throws IOException {
    try {
      return switch (FileName.of(file.path()).compression()) {
        case NONE -> raw;
        case GZIP -> new GZIPInputStream(raw, BUFFER_BYTES);
        case ZSTD -> new ZstdInputStream(new BufferedInputStream(raw, BUFFER_BYTES));
      };
    } catch (IOException e) {
      raw.close();
      throw e;
    }
  }

  static Head head(DataFile file, int limit) {
    try (CountingInputStream raw = new CountingInputStream(new FileInputStream(file.path()));
        InputStream in = inflate(file, raw)) {
      byte[] bytes = in.readNBytes(limit);
      boolean whole = in.read() < 0;
      if (whole) {
        COMPLETE.put(file, true);
      }
      return new Head(
          decode(file, bytes, whole),
          whole ? 1 : Math.min(0.999, (double) raw.getCount() / file.size()));
    } catch (IOException | MalformedInputException | IllegalStateException e) {
      throw damaged(file, e);
    }
  }

  /** The last few lines, unless the file is compressed. */
  static Optional<String> tail(DataFile file) {
    if (FileName.of(file.path()).compression() != FileName.Compression.NONE) {
      return Optional.empty();
    }
    try (InputStream in = open(file)) {
      in.skipNBytes(Math.max(0, file.size() - TAIL_BYTES));
      return Optional.of(new String(in.readNBytes(TAIL_BYTES), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw damaged(file, e);
    }
  }

  private static String decode(DataFile file, byte[] bytes, boolean whole) {
    String decoded = new String(bytes, StandardCharsets.UTF_8);
    // A replacement character is either in the file or stands for bad bytes.
    if (decoded.indexOf('\uFFFD') >= 0) {
      CharBuffer valid = CharBuffer.allocate(bytes.length);
      if (StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes), valid, whole)
          .isError()) {
        throw file.bad(lastLine(valid.flip()), "this is not UTF-8 text. Save the file as UTF-8.");
      }
    }
    if (decoded.indexOf(0) >= 0) {
      throw file.bad(
          lastLine(decoded.substring(0, decoded.indexOf(0))),
          "it has a NUL byte, so the file is damaged or not UTF-8 text");
    }
    return decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
  }

  private static long lastLine(CharSequence text) {
    return (text + ".").lines().count();
  }

  /**
   * Fails if a compressed file is cut short, which DuckDB takes for its end. It gives up once it
   * has taken so much longer than the scan that the scan cannot have reached the end itself.
   */
  public static void requireComplete(List<DataFile> files, Duration scan) {
    long deadline = System.nanoTime() + scan.toNanos() * PATIENCE;
    byte[] buffer = new byte[BUFFER_BYTES];
    long inflated = 0;
    for (DataFile file : files) {
      if (FileName.of(file.path()).compression() != FileName.Compression.NONE
          && COMPLETE.getIfPresent(file) == null) {
        try (InputStream in = open(file)) {
          for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            inflated += read;
            if (inflated > ALWAYS_CHECKED_BYTES && System.nanoTime() > deadline) {
              return;
            }
          }
          COMPLETE.put(file, true);
        } catch (IOException | MalformedInputException | IllegalStateException e) {
          throw damaged(file, e);
        }
      }
    }
  }

  private static StrettoException damaged(DataFile file, Exception cause) {
    file.requireUnchanged();
    return file.bad("cannot be read: " + cause.getMessage());
  }
}
