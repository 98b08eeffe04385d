package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Declaration;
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
    checksum("boolean", "java_checksum_hash(CASE WHEN $0 THEN 1231 WHEN NOT $0 THEN 1237 END)");
    checksum("real", "java_checksum_real($0)");
    checksum("double", "java_checksum_double($0)");
    checksum("varchar", "java_checksum_text($0)");
    checksum("char", "java_checksum_text($0)");
    checksum("varbinary", "java_checksum_hex(hex($0))");
    checksum("decimal", "java_checksum_hash(CAST(replace(CAST($0 AS VARCHAR), '.', '') AS BIGINT))")
        .when(types -> types.get(0).precision() <= 18);
    helper("java_checksum_hash(bigint) -> bigint", a -> a.bigint(0) * PRIME);
    helper("java_checksum_hex(varchar) -> bigint", a -> hash(bytes(a, 0)) * PRIME);
    helper(
        "java_checksum_real(real) -> bigint",
        a -> mix(Float.floatToIntBits((float) a.number(0))) * PRIME);
    helper("java_checksum_integer(bigint) -> bigint", a -> mix(a.bigint(0)) * PRIME);
    helper(
        "java_checksum_double(double) -> bigint",
        a -> mix(Double.doubleToLongBits(a.number(0))) * PRIME);
    helper(
        "java_checksum_text(varchar) -> bigint",
        a -> hash(a.text(0).getBytes(StandardCharsets.UTF_8)) * PRIME);
    helper(
        "java_checksum_bytes(varchar) -> varchar",
        a -> "%016x".formatted(Long.reverseBytes(new BigInteger(a.text(0)).longValue())));
  }

  private Declaration checksum(String type, String term) {
    return aggregate(
        "checksum(" + type + ") -> varbinary",
        "unhex(java_checksum_bytes(CAST(@sum(coalesce(" + term + ", " + PRIME + ")) AS VARCHAR)))");
  }

  private static long mix(long value) {
    return Long.rotateLeft(value * SECOND_PRIME, 31) * PRIME;
  }

  private static long hash(byte[] bytes) {
    return XXHashFactory.safeInstance().hash64().hash(bytes, 0, bytes.length, 0);
  }
}
