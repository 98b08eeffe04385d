package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Dialect;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Reads a range of a CSV file a block of rows at a time, and finds where each field ends. It takes
 * every row to have all its fields and every quote to be in its place, which {@link CsvCuts} checks
 * once. So it looks at 64 bytes at a time and never at one field, several times as fast as a
 * parser.
 */
final class CsvBlocks implements Closeable {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
  private static final long GATHER = 0x0002040810204081L;
  private static final long HIGH_BYTE = 0xffL << 56;
  private static final long LINE_FEEDS = ONES * '\n';

  private static final long DE_BRUIJN = 0x03f79d71b4cb0a89L;

  /** The command line's compiler makes slow code of Long.numberOfTrailingZeros. */
  private static final byte[] LOWEST_BIT = new byte[Long.SIZE];

  static {
    for (byte bit = 0; bit < Long.SIZE; bit++) {
      LOWEST_BIT[slotOf(1L << bit)] = bit;
    }
  }

  final byte[] bytes = new byte[BLOCK_BYTES + 2 * Long.SIZE];
  final byte delimiter;
  final byte quote;
  final int width;

  private final RandomAccessFile file;

  /**
   * After a first entry for the byte before the block, the delimiter or line feed of each field.
   */
  private final int[] ends = new int[bytes.length];

  /** The same bytes, eight at a time. */
  private final long[] words = new long[bytes.length / Long.BYTES];

  private long unread;
  private int filled;
  private int rows;
  private boolean quoted;

  CsvBlocks(DataFile source, Dialect dialect, int width, ByteRange range) throws IOException {
    this.delimiter = (byte) dialect.delimiter();
    this.quote = (byte) dialect.quote();
    this.width = width;
    this.unread = range.length();
    this.file = new RandomAccessFile(source.path(), "r");
    file.seek(range.start());
    ends[0] = -1;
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
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
    rows = findEnds() / width;
    return rows > 0;
  }

  int rows() {
    return rows;
  }

  /** How many bytes the block's rows take. */
  int length() {
    return ends[rows * width] + 1;
  }

  /** Whether the block may have a quote. */
  boolean isQuoted() {
    return quoted;
  }

  /** Whether no more than line breaks follow the last row that was found. */
  boolean isExhausted() {
    return unread == 0
        && IntStream.range(length(), filled).allMatch(i -> bytes[i] == '\n' || bytes[i] == '\r');
  }

  /** Fields are numbered from the block's first, row after row. */
  int start(int field) {
    return ends[field] + 1;
  }

  /** Before the carriage return, if there is one. */
  int end(int field) {
    int end = ends[field + 1];
    return end > 0 && bytes[end - 1] == '\r' ? end - 1 : end;
  }

  byte terminator(int field) {
    return bytes[ends[field + 1]];
  }

  private int findEnds() {
    long[] words = this.words;
    int[] ends = this.ends;
    long delimiters = ONES * delimiter;
    long quotes = ONES * quote;
    long inQuotes = 0;
    int count = 0;
    quoted = false;
    for (int at = 0; at < filled; at += Long.SIZE) {
      long separators = 0;
      long quoteless = -1;
      for (int i = at >> 3, end = i + Long.BYTES; i < end; i++) {
        long word = words[i];
        separators =
            separators >>> Long.BYTES
                | gather(~(others(word, delimiters) & others(word, LINE_FEEDS)));
        quoteless &= others(word, quotes);
      }
      if ((quote != 0 && (quoteless | LOW_BITS) != -1) || inQuotes != 0) {
        long inside = insideQuotes(at) ^ inQuotes;
        separators &= ~inside;
        inQuotes = inside >> (Long.SIZE - 1);
        quoted = true;
      }
      for (; separators != 0; separators &= separators - 1) {
        ends[++count] = at + LOWEST_BIT[slotOf(separators)];
      }
    }
    return count;
  }

  /** Different for each place that the lowest set bit can have. */
  private static int slotOf(long bits) {
    return (int) (((bits & -bits) * DE_BRUIJN) >>> 58);
  }

  /** A bit for each of 64 bytes, set if an odd number of those up to it are quotes. */
  private long insideQuotes(int at) {
    long odd = 0;
    for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
      odd = odd >>> Long.BYTES | gather(~others(words[(at + offset) / Long.BYTES], ONES * quote));
    }
    for (int shift = 1; shift < Long.SIZE; shift *= 2) {
      odd ^= odd << shift;
    }
    return odd;
  }

  /** Has the high bit of each byte in which the two differ. Its other bits mean nothing. */
  private static long others(long word, long characters) {
    long differences = word ^ characters;
    return ((differences & LOW_BITS) + LOW_BITS) | differences;
  }

  /** Puts the high bits of eight bytes side by side, in the highest byte. */
  private static long gather(long word) {
    return ((word & ~LOW_BITS) * GATHER) & HIGH_BYTE;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
