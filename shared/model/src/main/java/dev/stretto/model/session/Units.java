package dev.stretto.model.session;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes such as {@code 64MB} and durations such as {@code 1.5s}, as Presto writes them. */
public final class Units {
  private static final Pattern QUANTITY =
      Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]+)\\s*");
  private static final List<String> SIZES = List.of("B", "kB", "MB", "GB", "TB", "PB");
  private static final Map<String, Double> BYTES =
      Map.of("b", 1d, "kb", 0x1p10, "mb", 0x1p20, "gb", 0x1p30, "tb", 0x1p40, "pb", 0x1p50);
  private static final Map<String, Double> NANOS =
      Map.of("ns", 1d, "us", 1e3, "ms", 1e6, "s", 1e9, "m", 60e9, "h", 3600e9, "d", 86400e9);

  private Units() {}

  public static long parseBytes(String text) {
    return parse(text, BYTES, "a size such as 64MB");
  }

  public static Duration parseDuration(String text) {
    return Duration.ofNanos(parse(text, NANOS, "a duration such as 30s or 5m"));
  }

  public static String formatBytes(double bytes) {
    int unit = 0;
    double scaled = bytes;
    while (scaled >= 1024 && unit < SIZES.size() - 1) {
      scaled /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f%s" : "%.1f%s", scaled, SIZES.get(unit));
  }

  private static long parse(String text, Map<String, Double> units, String expected) {
    Matcher quantity = QUANTITY.matcher(text);
    Double unit = quantity.matches() ? units.get(quantity.group(2).toLowerCase(Locale.ROOT)) : null;
    if (unit == null) {
      throw new IllegalArgumentException("expected " + expected + ", but got '" + text + "'");
    }
    return Math.round(Double.parseDouble(quantity.group(1)) * unit);
  }
}
