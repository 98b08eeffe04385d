package dev.stretto.catalog.files.text;

import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Finds the delimiters and line feeds of CSV text that are outside quotes. It works on 64 bytes at
 * a time, as bits, and never looks at one field, which makes it several times as fast as a parser.
 */
final class FieldEnds {
  /** Text is taken in slices that stay in the processor's nearest cache. */
  private static final int SLICE_WORDS = 1024;

  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
  private static final long DE_BRUIJN = 0x03f79d71b4cb0a89L;

  /** The command line's compiler makes slow code of Long.numberOfTrailingZeros. */
  private static final byte[] LOWEST_BIT = new byte[Long.SIZE];

  static {
    for (byte bit = 0; bit < Long.SIZE; bit++) {
      LOWEST_BIT[slotOf(1L << bit)] = bit;
    }
  }

  /** The first is -1, for the end of what came before the text. */
  int[] positions = {-1};

  /** Whether the text may have a quote. */
  boolean quoted;

  private final long delimiters;
  private final long quotes;
  private final long[] words = new long[SLICE_WORDS];
  private final long[] marks = new long[SLICE_WORDS];
  private long inQuotes;

  FieldEnds(byte delimiter, byte quote) {
    this.delimiters = ONES * delimiter;
    // With no quote, a byte that UTF-8 never has.
    this.quotes = quote == 0 ? -1 : ONES * quote;
  }

  /** Returns how many there are. The text starts a row, and is followed by 64 zeros. */
  int find(byte[] text, int length) {
    LongBuffer all = ByteBuffer.wrap(text).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    all.limit((length + Long.SIZE - 1) / Long.SIZE * Long.BYTES);
    quoted = false;
    inQuotes = 0;
    int count = 0;
    while (all.hasRemaining()) {
      int start = all.position() * Long.BYTES;
      int taken = Math.min(SLICE_WORDS, all.remaining());
      all.get(words, 0, taken);
      positions =
          Ints.ensureCapacity(positions, count + 1 + SLICE_WORDS * Long.BYTES, positions.length);
      markSeparators(words, marks, delimiters);
      gather(marks);
      count = collect(start, taken, count, inQuotes != 0 || has(words, quotes));
    }
    return count;
  }

  // These three loops are small enough for the compiler to give them vector instructions.
  private static void markSeparators(long[] words, long[] marks, long delimiters) {
    for (int i = 0; i < SLICE_WORDS; i++) {
      marks[i] = others(words[i], delimiters) & others(words[i], ONES * '\n');
    }
  }

  private static void gather(long[] marks) {
    for (int i = 0; i < SLICE_WORDS; i++) {
      marks[i] = bits(marks[i]);
    }
  }

  private static boolean has(long[] words, long characters) {
    long without = -1;
    for (int i = 0; i < SLICE_WORDS; i++) {
      without &= others(words[i], characters);
    }
    return (without | LOW_BITS) != -1;
  }

  private int collect(int start, int taken, int known, boolean mindQuotes) {
    int[] ends = positions;
    int count = known;
    for (int first = 0; first < taken; first += Long.BYTES) {
      long separators = 0;

      for (int i = 0; i < Long.BYTES; i++) {
        separators = separators >>> Long.BYTES | marks[first + i] << 56;
      }
      if (mindQuotes) {
        separators &= ~insideQuotes(first);
      }
      for (int at = start + first * Long.BYTES; separators != 0; separators &= separators - 1) {
        ends[++count] = at + LOWEST_BIT[slotOf(separators)];
      }
    }
    return count;
  }

  /** A bit for each of 64 bytes, set if an odd number of the text's bytes up to it are quotes. */
  private long insideQuotes(int first) {
    long odd = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      odd = odd >>> Long.BYTES | bits(others(words[first + i], quotes)) << 56;
    }
    for (int shift = 1; shift < Long.SIZE; shift *= 2) {
      odd ^= odd << shift;
    }
    odd ^= inQuotes;
    inQuotes = odd >> (Long.SIZE - 1);
    quoted = true;
    return odd;
  }

  /** Has the high bit of each byte in which the two differ. Its other bits mean nothing. */
  private static long others(long word, long characters) {
    long differences = word ^ characters;
    return ((differences & LOW_BITS) + LOW_BITS) | differences;
  }

  /** A bit for each byte whose high bit is not set. */
  private static long bits(long others) {
    long bits = ~(others | LOW_BITS) >>> 7;
    bits |= bits >>> 7;
    bits |= bits >>> 14;
    return (bits | bits >>> 28) & 0xff;
  }

  /** Different for each place that the lowest set bit can have. */
  private static int slotOf(long bits) {
    return (int) (((bits & -bits) * DE_BRUIJN) >>> 58);
  }
}
