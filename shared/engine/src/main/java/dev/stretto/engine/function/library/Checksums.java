package dev.stretto.engine.function.library;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import net.jpountz.xxhash.XXHashFactory;

/** The checksum aggregate: the sum, modulo 2^64, of a multiple of each value's hash. */
final class Checksums extends LibraryChapter {
  private static final long PRIME = 0x9E3779B185EBCA87L;
  private static final long SECOND_PRIME = 0xC2B2AE3D27D4EB4FL;

  Checksums() {
    super("Aggregate");
    checksum("T:integral", "java_checksum_integer($0)");
    checksum("date", "java_checksum_integer($0 - DATE '1970-01-01')");
    checksum("timestamp", "java_checksum_integer(epoch_ms($0))");
    checksum("double", "java_checksum_double($0)");
    checksum("varchar", "java_checksum_text($0)");
    helper("java_checksum_integer(bigint) -> bigint", a -> mix(a.bigint(0)) * PRIME);
    helper(
        "java_checksum_double(double) -> bigint",
        a -> mix(Double.doubleToLongBits(a.number(0))) * PRIME);
    helper("java_checksum_text(varchar) -> bigint", a -> hash(a.text(0)) * PRIME);
    helper(
        "java_checksum_bytes(varchar) -> varchar",
        a -> "%016x".formatted(Long.reverseBytes(new BigInteger(a.text(0)).longValue())));
  }

  private void checksum(String type, String term) {
    aggregate(
        "checksum(" + type + ") -> varbinary",
        "unhex(java_checksum_bytes(CAST(@sum(coalesce(" + term + ", " + PRIME + ")) AS VARCHAR)))");
  }

  private static long mix(long value) {
    return Long.rotateLeft(value * SECOND_PRIME, 31) * PRIME;
  }

  private static long hash(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return XXHashFactory.safeInstance().hash64().hash(bytes, 0, bytes.length, 0);
  }
}
