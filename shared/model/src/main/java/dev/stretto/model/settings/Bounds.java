package dev.stretto.model.settings;

import java.time.Duration;

/** Checks of settings, whose messages name them as a conf file does. */
public final class Bounds {
  private static final int LAST_PORT = 65_535;

  private Bounds() {}

  public static void atLeast(long least, String name, long value) {
    require(value >= least, name + " must be at least " + least + ", but is " + value);
  }

  public static void atLeast(Duration least, String name, Duration value) {
    require(value.compareTo(least) >= 0, name + " must be at least " + least.toMillis() + "ms");
  }

  public static void positive(String name, Duration value) {
    atLeast(Duration.ofMillis(1), name, value);
  }

  public static void port(String name, int value) {
    require(
        value >= 0 && value <= LAST_PORT,
        name + " must be from 0 to " + LAST_PORT + ", but is " + value);
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
