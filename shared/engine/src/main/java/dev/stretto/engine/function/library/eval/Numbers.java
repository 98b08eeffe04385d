package dev.stretto.engine.function.library.eval;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.SecureRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Mathematical and bitwise functions that DuckDB lacks or defines differently. */
public final class Numbers {
  private static final double EARTH_RADIUS_KM = 6371.01;
  private static final String SIZE_PREFIXES = "kMGTPEZY";
  private static final Pattern DATA_SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?)([" + SIZE_PREFIXES + "]?)B");

  private Numbers() {}

  private static final class Entropy {
    static final SecureRandom SOURCE = new SecureRandom();
  }

  public static double secureRandom() {
    return Entropy.SOURCE.nextDouble();
  }

  public static double truncate(double value, long digits) {
    return Double.isFinite(value) ? truncate(BigDecimal.valueOf(value), digits) : value;
  }

  public static double truncateReal(double value, long digits) {
    return Double.isFinite(value)
        ? truncate(new BigDecimal(Float.toString((float) value)), digits)
        : value;
  }

  private static double truncate(BigDecimal value, long digits) {
    // Beyond these bounds no double changes any further.
    int scale = (int) Math.max(-400, Math.min(400, digits));
    return value.setScale(scale, RoundingMode.DOWN).doubleValue();
  }

  /** Rounds or truncates a decimal's text to some digits, and keeps its scale. */
  public static String rescale(String decimal, long digits, boolean round) {
    BigDecimal value = new BigDecimal(decimal);
    int scale = (int) Math.max(-39, Math.min(value.scale(), digits));
    return value.setScale(scale, round ? RoundingMode.HALF_UP : RoundingMode.DOWN).toPlainString();
  }

  /** The whole bytes in a size such as 2.3MB. */
  public static String dataSize(String text) {
    Matcher parts = DATA_SIZE.matcher(text);
    Arguments.require(parts.matches(), "Invalid data size: '" + text + "'");
    int power = parts.group(2).isEmpty() ? 0 : SIZE_PREFIXES.indexOf(parts.group(2)) + 1;
    return new BigDecimal(parts.group(1))
        .multiply(BigDecimal.valueOf(1024).pow(power))
        .toBigInteger()
        .toString();
  }

  public static String toBase(long value, long radix) {
    return Long.toString(value, radix(radix));
  }

  public static long fromBase(String text, long radix) {
    try {
      return Long.parseLong(text, radix(radix));
    } catch (NumberFormatException e) {
      throw Arguments.invalid("Not a valid base-" + radix + " number: " + text);
    }
  }

  private static int radix(long radix) {
    Arguments.require(
        radix >= Character.MIN_RADIX && radix <= Character.MAX_RADIX,
        "Radix must be between 2 and 36");
    return (int) radix;
  }

  public static long widthBucket(double operand, double first, double last, long buckets) {
    Arguments.require(buckets > 0, "bucketCount must be greater than 0");
    Arguments.require(!Double.isNaN(operand), "operand must not be NaN");
    Arguments.require(Double.isFinite(first) && Double.isFinite(last), "bounds must be finite");
    Arguments.require(first != last, "bounds cannot equal each other");
    double low = Math.min(first, last);
    double high = Math.max(first, last);
    long beyond = Arguments.checked(() -> Math.addExact(buckets, 1));
    long bucket =
        operand < low
            ? 0
            : operand >= high ? beyond : (long) (buckets * (operand - low) / (high - low) + 1);
    return first < last ? bucket : beyond - bucket;
  }

  public static double wilsonBound(long successes, long trials, double z, long side) {
    Arguments.require(successes >= 0, "number of successes must not be negative");
    Arguments.require(trials > 0, "number of trials must be positive");
    Arguments.require(
        successes <= trials, "number of successes must not be larger than number of trials");
    Arguments.require(z >= 0, "z-score must not be negative");
    double rate = (double) successes / trials;
    double zz = z * z / trials;
    double margin = z * Math.sqrt((rate * (1 - rate) + zz / 4) / trials);
    return (rate + zz / 2 + side * margin) / (1 + zz);
  }

  public static double greatCircleDistance(double lat1, double lon1, double lat2, double lon2) {
    Arguments.require(
        Math.abs(lat1) <= 90 && Math.abs(lat2) <= 90, "Latitude must be between -90 and 90");
    Arguments.require(
        Math.abs(lon1) <= 180 && Math.abs(lon2) <= 180, "Longitude must be between -180 and 180");
    double from = Math.toRadians(lat1);
    double to = Math.toRadians(lat2);
    double apart = Math.toRadians(lon1) - Math.toRadians(lon2);
    double east = Math.cos(to) * Math.sin(apart);
    double north = Math.cos(from) * Math.sin(to) - Math.sin(from) * Math.cos(to) * Math.cos(apart);
    double up = Math.sin(from) * Math.sin(to) + Math.cos(from) * Math.cos(to) * Math.cos(apart);
    return Math.atan2(Math.hypot(east, north), up) * EARTH_RADIUS_KM;
  }

  public static long bitCount(long value, long bits) {
    long mask = mask(bits);
    long excess = value >> (bits - 1);
    Arguments.require(
        excess == 0 || excess == -1,
        "Number must be representable with the bits specified. %d can not be represented with %d bits"
            .formatted(value, bits));
    return Long.bitCount(value & mask);
  }

  /** Shifts left within a signed integer of the width. */
  public static long shiftLeft(long value, long shift, long width) {
    return shift >= width ? 0 : signed(value << shift, width);
  }

  public static long shiftRight(long value, long shift, long width) {
    return shift >= width ? 0 : signed((value & mask(width)) >>> shift, width);
  }

  /** Shifts left, and keeps the low bits as an unsigned number. */
  public static long shiftLeftWithin(long value, long shift, long bits) {
    return (value << (bits == Long.SIZE ? shift : nonNegative(shift))) & mask(bits);
  }

  public static long shiftRightWithin(long value, long shift, long bits) {
    return (value & mask(bits)) >>> (bits == Long.SIZE ? shift : nonNegative(shift));
  }

  public static long shiftRightSigned(long value, long shift) {
    return value >> nonNegative(shift);
  }

  private static long nonNegative(long shift) {
    Arguments.require(shift >= 0, "Specified shift must be positive");
    return shift;
  }

  private static long signed(long value, long width) {
    return value << (Long.SIZE - width) >> (Long.SIZE - width);
  }

  private static long mask(long bits) {
    Arguments.require(
        bits >= 2 && bits <= Long.SIZE, "Bits specified must be between 2 and 64, got " + bits);
    return -1L >>> (Long.SIZE - bits);
  }
}
