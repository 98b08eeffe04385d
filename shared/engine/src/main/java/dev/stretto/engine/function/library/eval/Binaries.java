package dev.stretto.engine.function.library.eval;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.airlift.slice.SpookyHashV2;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.CRC32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Encodings and hashes of bytes. */
public final class Binaries {
  private static final int MAX_PADDED_BYTES = 1 << 20;

  private Binaries() {}

  public static byte[] reverse(byte[] bytes) {
    Bytes.reverse(bytes);
    return bytes;
  }

  /** Presto's bytes for a UUID have each half least significant first. */
  public static byte[] reverseUuidHalves(byte[] bytes) {
    if (bytes.length != 2 * Long.BYTES) {
      throw Arguments.invalidCast("Invalid UUID binary length: " + bytes.length);
    }
    Bytes.reverse(bytes, 0, Long.BYTES);
    Bytes.reverse(bytes, Long.BYTES, bytes.length);
    return bytes;
  }

  public static byte[] pad(byte[] bytes, long size, byte[] padding, boolean left) {
    Arguments.require(
        size >= 0 && size <= MAX_PADDED_BYTES,
        "Target length must be in the range [0.." + MAX_PADDED_BYTES + "]");
    Arguments.require(padding.length > 0, "Padding bytes must not be empty");
    if (size <= bytes.length) {
      return Arrays.copyOf(bytes, (int) size);
    }
    byte[] fill = new byte[(int) size - bytes.length];
    for (int i = 0; i < fill.length; i++) {
      fill[i] = padding[i % padding.length];
    }
    return left ? Bytes.concat(fill, bytes) : Bytes.concat(bytes, fill);
  }

  public static String fromUtf8(byte[] bytes, String replacement) {
    Arguments.require(
        replacement.codePointCount(0, replacement.length()) <= 1,
        "Replacement character string must empty or a single character");
    return SliceUtf8.fixInvalidUtf8(
            Slices.wrappedBuffer(bytes), replacement.codePoints().findFirst())
        .toStringUtf8();
  }

  public static byte[] decode(String text, String encoding) {
    return Arguments.checked(
        () ->
            switch (encoding) {
              case "hex" -> HexFormat.of().parseHex(text);
              case "base32" -> BaseEncoding.base32().decode(text);
              case "base64" -> Base64.getDecoder().decode(text);
              case "base64url" -> Base64.getUrlDecoder().decode(text);
              default -> throw new IllegalStateException("No encoding is named " + encoding);
            });
  }

  public static String toBase32(byte[] bytes) {
    return BaseEncoding.base32().encode(bytes);
  }

  public static long fromBigEndian(byte[] bytes, long size) {
    Arguments.require(
        bytes.length == size, "expected " + size + "-byte input, but got instead: " + bytes.length);
    return size == Long.BYTES ? Longs.fromByteArray(bytes) : Ints.fromByteArray(bytes);
  }

  public static byte[] toBigEndian(long value, long size) {
    return size == Long.BYTES ? Longs.toByteArray(value) : Ints.toByteArray((int) value);
  }

  public static double fromIeee754(byte[] bytes, long size) {
    long bits = fromBigEndian(bytes, size);
    return size == Long.BYTES ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
  }

  public static byte[] toIeee754(double value, long size) {
    return toBigEndian(
        size == Long.BYTES ? Double.doubleToLongBits(value) : Float.floatToIntBits((float) value),
        size);
  }

  public static long crc32(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return checksum.getValue();
  }

  /** FNV-1, or FNV-1a, which mixes each byte in before it multiplies. */
  public static long fnv(byte[] bytes, long bits, boolean mixFirst) {
    long hash = bits == Long.SIZE ? 0xcbf29ce484222325L : 0x811c9dc5L;
    long prime = bits == Long.SIZE ? 0x100000001b3L : 0x01000193L;
    for (byte next : bytes) {
      hash = mixFirst ? (hash ^ (next & 0xFF)) * prime : (hash * prime) ^ (next & 0xFF);
    }
    return bits == Long.SIZE ? hash : (int) hash;
  }

  public static byte[] hash(byte[] bytes, String name) {
    return switch (name) {
      case "sha512" -> Hashing.sha512().hashBytes(bytes).asBytes();
      case "murmur3_x64_128" -> Hashing.murmur3_128().hashBytes(bytes).asBytes();
      case "xxhash64" -> Longs.toByteArray(Hashes.xxHash(bytes));
      case "spooky_hash_v2_32" ->
          Ints.toByteArray(SpookyHashV2.hash32(Slices.wrappedBuffer(bytes), 0, bytes.length, 0));
      case "spooky_hash_v2_64" ->
          Longs.toByteArray(SpookyHashV2.hash64(Slices.wrappedBuffer(bytes), 0, bytes.length, 0));
      default -> throw new IllegalStateException("No hash is named " + name);
    };
  }

  public static byte[] hmac(byte[] bytes, byte[] key, String digest) {
    Arguments.require(key.length > 0, "The key of an HMAC must not be empty");
    try {
      Mac mac = Mac.getInstance("Hmac" + digest);
      mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
      return mac.doFinal(bytes);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
