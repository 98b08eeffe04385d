package dev.stretto.engine.type;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * How IP addresses are held: as the 16 bytes of IPv6, into which IPv4 is mapped. A prefix has one
 * byte more, for its length, which counts an IPv4 address's own bits only.
 */
public final class IpAddresses {
  public static final int BYTES = 16;

  private static final byte[] IPV4_MAPPING = HexFormat.of().parseHex("00000000000000000000ffff");

  private IpAddresses() {}

  /** Takes the 4 bytes of IPv4 or the 16 of IPv6. */
  public static byte[] of(byte[] address) {
    if (address.length == BYTES) {
      return address;
    }
    if (address.length + IPV4_MAPPING.length != BYTES) {
      throw new StrettoException(
          ErrorCode.INVALID_CAST_ARGUMENT, "Invalid IP address binary length: " + address.length);
    }
    return Bytes.concat(IPV4_MAPPING, address);
  }

  public static byte[] parseAddress(String text) {
    if (!InetAddresses.isInetAddress(text)) {
      throw new StrettoException(
          ErrorCode.INVALID_CAST_ARGUMENT, "Cannot cast value to IPADDRESS: " + text);
    }
    return of(InetAddresses.forString(text).getAddress());
  }

  public static byte[] parsePrefix(String text) {
    int slash = text.indexOf('/');
    Integer length = slash < 0 ? null : Ints.tryParse(text.substring(slash + 1));
    byte[] address = length == null ? null : parseAddress(text.substring(0, slash));
    if (length == null || address == null || length < 0 || length > bits(address)) {
      throw new StrettoException(
          ErrorCode.INVALID_CAST_ARGUMENT, "Cannot cast value to IPPREFIX: " + text);
    }
    return prefix(address, length);
  }

  public static byte[] prefix(byte[] address, long length) {
    if (length < 0 || length > bits(address)) {
      throw new StrettoException(
          ErrorCode.INVALID_FUNCTION_ARGUMENT,
          "Subnet size must be in range [0, " + bits(address) + "]");
    }
    return Bytes.concat(withHostBits(address, (int) length, 0), new byte[] {(byte) length});
  }

  public static byte[] lastAddress(byte[] prefix) {
    return withHostBits(prefix, Byte.toUnsignedInt(prefix[BYTES]), -1);
  }

  /** The length of the prefix that holds only this address. */
  public static int bits(byte[] address) {
    return isIpv4(address) ? Integer.SIZE : BYTES * Byte.SIZE;
  }

  /** The text of an address or a prefix. */
  public static String format(byte[] value) {
    BigInteger number =
        new BigInteger(
            1, Arrays.copyOfRange(value, isIpv4(value) ? IPV4_MAPPING.length : 0, BYTES));
    String address =
        InetAddresses.toAddrString(
            isIpv4(value)
                ? InetAddresses.fromIPv4BigInteger(number)
                : InetAddresses.fromIPv6BigInteger(number));
    return value.length == BYTES ? address : address + "/" + Byte.toUnsignedInt(value[BYTES]);
  }

  private static boolean isIpv4(byte[] address) {
    return Arrays.mismatch(address, IPV4_MAPPING) == IPV4_MAPPING.length;
  }

  private static byte[] withHostBits(byte[] address, int length, int filler) {
    byte[] result = Arrays.copyOf(address, BYTES);
    for (int i = BYTES - 1, left = bits(address) - length; left > 0; i--, left -= Byte.SIZE) {
      int mask = (1 << Math.min(left, Byte.SIZE)) - 1;
      result[i] = (byte) ((result[i] & ~mask) | (filler & mask));
    }
    return result;
  }
}
