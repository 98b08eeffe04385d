package dev.stretto.dispatch.query;

import java.util.Locale;

/** Durations as Presto prints them. */
public final class Durations {
  private Durations() {}

  public static String text(long millis) {
    if (millis < 1000) {
      return millis + "ms";
    }
    return millis < 60_000
        ? scaled(millis, 1000, "s")
        : millis < 3_600_000 ? scaled(millis, 60_000, "m") : scaled(millis, 3_600_000, "h");
  }

  private static String scaled(long millis, double unit, String suffix) {
    return String.format(Locale.ROOT, "%.2f%s", millis / unit, suffix);
  }
}
