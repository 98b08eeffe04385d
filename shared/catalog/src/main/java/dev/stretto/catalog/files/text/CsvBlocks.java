package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Dialect;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Reads a range of a CSV file a block of rows at a time, and finds where each field ends. It takes
 * every row to have all its fields and every quote to be in its place, which {@link CsvCuts} checks
 * once.
 */
final class CsvBlocks implements Closeable {
  private static final int BLOCK_BYTES = 256 << 10;

  final byte[] bytes = new byte[BLOCK_BYTES + 2 * Long.SIZE];
  final byte delimiter;
  final byte quote;
  final int width;

  private final RandomAccessFile file;

  private final FieldEnds ends;
  private long unread;
  private int filled;
  private int rows;

  CsvBlocks(DataFile source, Dialect dialect, int width, ByteRange range) throws IOException {
    this.delimiter = (byte) dialect.delimiter();
    this.quote = (byte) dialect.quote();
    this.width = width;
    this.ends = new FieldEnds(delimiter, quote);
    this.unread = range.length();
    this.file = new RandomAccessFile(source.path(), "r");
    file.seek(range.start());
  }

  /** Returns false if no whole row is left, or the next is longer than a block. */
  boolean next() throws IOException {
    int used = length();
    filled -= used;
    System.arraycopy(bytes, used, bytes, 0, filled);
    int more = (int) Math.max(0, Math.min(unread, BLOCK_BYTES - filled));
    file.readFully(bytes, filled, more);
    filled += more;
    unread -= more;
    if (more > 0 && unread == 0 && bytes[filled - 1] != '\n') {
      bytes[filled++] = '\n';
    }
    Arrays.fill(bytes, filled, filled + Long.SIZE, (byte) 0);
    rows = ends.find(bytes, filled) / width;
    return rows > 0;
  }

  int rows() {
    return rows;
  }

  /** How many bytes the block's rows take. */
  int length() {
    return ends.positions[rows * width] + 1;
  }

  /** Whether the block may have a quote. */
  boolean isQuoted() {
    return ends.quoted;
  }

  /** Whether no more than line breaks follow the last row that was found. */
  boolean isExhausted() {
    return unread == 0
        && IntStream.range(length(), filled).allMatch(i -> bytes[i] == '\n' || bytes[i] == '\r');
  }

  /** Fields are numbered from the block's first, row after row. */
  int start(int field) {
    return ends.positions[field] + 1;
  }

  /** Before the carriage return, if there is one. */
  int end(int field) {
    int end = ends.positions[field + 1];
    return end > 0 && bytes[end - 1] == '\r' ? end - 1 : end;
  }

  byte terminator(int field) {
    return bytes[ends.positions[field + 1]];
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
