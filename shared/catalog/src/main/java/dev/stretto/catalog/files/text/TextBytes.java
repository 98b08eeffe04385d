package dev.stretto.catalog.files.text;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Throwables;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.model.error.StrettoException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;

/** Reads the bytes of text files, compressed or not. */
public final class TextBytes {
  private static final int BUFFER_BYTES = 64 << 10;

  private static final int MAX_REMEMBERED = 100_000;

  private static final Cache<DataFile, Boolean> COMPLETE =
      Caffeine.newBuilder().maximumSize(MAX_REMEMBERED).executor(Runnable::run).build();

  /**
   * The start of a file, without any byte-order mark.
   *
   * @param share about how much of the file it is; exactly 1 if all
   * @param readOn whether the rest is to be read too
   */
  record Head(String text, double share, boolean readOn) {
    boolean whole() {
      return share == 1;
    }

    double shareRead() {
      return readOn ? 1 : share;
    }

    Head with(String other) {
      return new Head(other, share, readOn);
    }

    /** All the text that is to be read, from its start. */
    Reader open(DataFile file) throws IOException {
      if (whole() || !readOn) {
        return new StringReader(text);
      }
      Reader all =
          new BufferedReader(
              new InputStreamReader(
                  new BufferedInputStream(TextBytes.open(file), BUFFER_BYTES),
                  StandardCharsets.UTF_8.newDecoder()));
      try {
        all.mark(1);
        if (all.read() != '\uFEFF') {
          all.reset();
        }
        return all;
      } catch (IOException e) {
        all.close();
        throw e;
      }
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

  static Head head(DataFile file, int limit, boolean readOn) {
    try (CountingInputStream raw = new CountingInputStream(new FileInputStream(file.path()));
        InputStream in = inflate(file, raw)) {
      byte[] bytes = in.readNBytes(limit);
      boolean whole = in.read() < 0;
      if (whole) {
        COMPLETE.put(file, true);
      }
      return new Head(
          decode(file, bytes, whole),
          whole ? 1 : Math.min(0.999, (double) raw.getCount() / file.size()),
          readOn);
    } catch (IOException | MalformedInputException | IllegalStateException e) {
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
        throw notUtf8(file, lastLine(valid.flip()));
      }
    }
    if (decoded.indexOf(0) >= 0) {
      throw hasNul(file, lastLine(decoded.substring(0, decoded.indexOf(0))));
    }
    return decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
  }

  static StrettoException hasNul(DataFile file, long line) {
    return file.bad(line, "it has a NUL byte, so the file is damaged or not UTF-8 text");
  }

  private static StrettoException notUtf8(DataFile file, long line) {
    return file.bad(line, "this is not UTF-8 text. Save the file as UTF-8.");
  }

  /** Throws if a parser failed because of the file's bytes, and not of its syntax. */
  static void rethrowIfDamaged(DataFile file, Exception failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof StrettoException known) {
      throw known;
    }
    if (cause instanceof CharacterCodingException) {
      try (BufferedReader text =
          new BufferedReader(new InputStreamReader(open(file), StandardCharsets.UTF_8))) {
        throw notUtf8(file, 1 + text.lines().takeWhile(line -> line.indexOf('\uFFFD') < 0).count());
      } catch (IOException e) {
        throw damaged(file, e);
      }
    }
    if (cause instanceof IOException || cause instanceof MalformedInputException) {
      throw damaged(file, cause);
    }
  }

  private static long lastLine(CharSequence text) {
    return (text + ".").lines().count();
  }

  /** Fails if a compressed file is cut short, which DuckDB takes for its end. */
  public static void requireComplete(DataFile file) {
    if (FileName.of(file.path()).compression() != FileName.Compression.NONE
        && COMPLETE.getIfPresent(file) == null) {
      try (InputStream in = open(file)) {
        ByteStreams.exhaust(in);
        COMPLETE.put(file, true);
      } catch (IOException | MalformedInputException | IllegalStateException e) {
        throw damaged(file, e);
      }
    }
  }

  static StrettoException damaged(DataFile file, Throwable cause) {
    file.requireUnchanged();
    return file.bad("cannot be read: " + cause.getMessage());
  }
}
