package dev.stretto.engine.function.library.eval;

import com.google.common.primitives.Longs;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import java.math.BigInteger;

/** Presto's hashes of values. */
public final class Hashes {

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
}
