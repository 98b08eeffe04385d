package dev.stretto.engine.function.library.eval;

import com.facebook.airlift.stats.cardinality.HyperLogLog;
import com.google.common.base.Splitter;
import com.google.common.math.IntMath;
import io.airlift.slice.Slices;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.Iterator;

/**
 * HyperLogLog sketches, both as lists of entries and in the bytes that Presto stores.
 *
 * <p>An entry holds the first 26 bits of a hash, then the length of the run of zeros that follows
 * its bucket's bits. Above those, one for a stored sketch holds the run that follows all 26.
 */
public final class Sketches {
  public static final int RUN_BITS = 6;

  private static final int RUN_MASK = (1 << RUN_BITS) - 1;
  private static final int PREFIX_BITS = Integer.SIZE - RUN_BITS;

  private Sketches() {}

  /** How many bits of a hash must pick its bucket for estimates to have this standard error. */
  public static int bucketBits(double error) {
    Arguments.require(
        error >= 0.0040625 && error <= 0.26, "Max standard error must be in [0.0040625, 0.26]");
    return IntMath.log2((int) Math.ceil(1.0816 / (error * error)), RoundingMode.CEILING);
  }

  public static long entry(long hash, long bucketBits) {
    return ((hash >>> Integer.SIZE) & ~RUN_MASK) | zerosAfter(hash, bucketBits);
  }

  public static long storedEntry(long hash, long bucketBits) {
    return (zerosAfter(hash, PREFIX_BITS) << Integer.SIZE) | entry(hash, bucketBits);
  }

  public static long estimate(String joinedEntries, long bucketBits) {
    return sketch(joinedEntries, bucketBits, true).cardinality();
  }

  /**
   * @param dense whether some of the entries tell only of buckets
   */
  public static byte[] store(String joinedEntries, long bucketBits, boolean dense) {
    return sketch(joinedEntries, bucketBits, dense).serialize().getBytes();
  }

  public static long cardinality(String hex) {
    return read(hex).cardinality();
  }

  public static byte[] merge(String joinedHex) {
    Iterator<String> parts = Splitter.on(',').split(joinedHex).iterator();
    HyperLogLog merged = read(parts.next());
    return Arguments.checked(
        () -> {
          parts.forEachRemaining(part -> merged.mergeWith(read(part)));
          return merged.serialize().getBytes();
        });
  }

  private static long zerosAfter(long hash, long bits) {
    return Long.numberOfLeadingZeros((hash << bits) | (1L << (bits - 1)));
  }

  /** Adds for each entry a hash that has its first bits and its run of zeros. */
  private static HyperLogLog sketch(String joinedEntries, long bucketBits, boolean dense) {
    HyperLogLog sketch = HyperLogLog.newInstance(1 << bucketBits);
    if (dense) {
      sketch.makeDense();
    }
    long kept = dense ? bucketBits : PREFIX_BITS;
    Arguments.longs(joinedEntries)
        .forEach(
            entry -> {
              long run = dense ? entry & RUN_MASK : entry >>> Integer.SIZE;
              sketch.addHash(
                  ((entry << Integer.SIZE) & ~(-1L >>> kept)) | (Long.MIN_VALUE >>> kept >>> run));
            });
    return sketch;
  }

  private static HyperLogLog read(String hex) {
    try {
      return HyperLogLog.newInstance(Slices.wrappedBuffer(HexFormat.of().parseHex(hex)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | NegativeArraySizeException e) {
      throw Arguments.invalid("The bytes are not a HyperLogLog");
    }
  }
}
