package dev.stretto.engine.function.library.eval;

import com.facebook.airlift.stats.cardinality.HyperLogLog;
import com.google.common.math.IntMath;
import com.google.common.primitives.Longs;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Presto's hashes of values, and its estimate of how many distinct ones there were. */
public final class Hashes {
  /** An entry of a sketch holds the first bits of a hash, then this many for its run of zeros. */
  public static final int RUN_BITS = 6;

  private static final int RUN_MASK = (1 << RUN_BITS) - 1;
  private static final long PRIME = 0x9E3779B185EBCA87L;
  private static final long SECOND_PRIME = 0xC2B2AE3D27D4EB4FL;

  private Hashes() {}

  public static long mix(long value) {
    return Long.rotateLeft(value * SECOND_PRIME, 31) * PRIME;
  }

  public static long xxHash(byte[] bytes) {
    return XxHash64.hash(Slices.wrappedBuffer(bytes));
  }

  /** Of a long decimal's sign and magnitude, as 128 bits. */
  public static long xxHashDecimal(String unscaled) {
    BigInteger value = new BigInteger(unscaled);
    long sign = value.signum() < 0 ? Long.MIN_VALUE : 0;
    return XxHash64.hash(Slices.wrappedLongArray(value.abs().longValue(), highHalf(value) | sign));
  }

  /** Leaves out the sign. */
  public static long hashDecimal(String unscaled) {
    BigInteger value = new BigInteger(unscaled);
    return XxHash64.hash(value.abs().longValue()) ^ XxHash64.hash(highHalf(value));
  }

  private static long highHalf(BigInteger value) {
    return value.abs().shiftRight(Long.SIZE).longValue();
  }

  public static long combine(String joinedHashes, long multiplier) {
    return Arguments.longs(joinedHashes).reduce(0, (sum, hash) -> multiplier * sum + hash);
  }

  public static byte[] checksum(long sumOfHashes) {
    return Longs.toByteArray(Long.reverseBytes(sumOfHashes * PRIME));
  }

  /** How many bits of a hash must pick its bucket for estimates to have this standard error. */
  public static int bucketBits(double error) {
    Arguments.require(
        error >= 0.0040625 && error <= 0.26, "Max standard error must be in [0.0040625, 0.26]");
    return IntMath.log2((int) Math.ceil(1.0816 / (error * error)), RoundingMode.CEILING);
  }

  public static long entry(long hash, long bucketBits) {
    return (hash >>> Integer.SIZE & ~RUN_MASK)
        | Long.numberOfLeadingZeros(hash << bucketBits | 1L << bucketBits - 1);
  }

  public static long estimate(String joinedEntries, long bucketBits) {
    HyperLogLog sketch = HyperLogLog.newInstance(1 << bucketBits);
    sketch.makeDense();
    Arguments.longs(joinedEntries)
        .forEach(
            entry -> {
              long bucket = entry << Integer.SIZE & ~(-1L >>> bucketBits);
              sketch.addHash(bucket | Long.MIN_VALUE >>> bucketBits >>> (entry & RUN_MASK));
            });
    return sketch.cardinality();
  }
}
