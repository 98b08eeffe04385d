package dev.stretto.engine.type;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * How times and timestamps with a time zone are held: as a DuckDB INTERVAL.
 *
 * <p>DuckDB compares, hashes and sorts an interval by its total length, yet keeps its parts. So the
 * days hold a key for the zone, and the microseconds make the total up to the instant's epoch
 * milliseconds plus a bias. Values then behave as their instants at any depth of nesting. The bias
 * keeps every part positive, without which equal totals would not be equal.
 */
public final class Zoned {
  /** No value is this far from 1970. Presto's values wrap around here. */
  public static final long MILLIS_LIMIT = 1L << 51;

  public static final String OUT_OF_RANGE =
      "A timestamp with time zone must be within 71,000 years of 1970";

  private static final long BIAS = 4_500_000_000_000_000L;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int MAX_OFFSET_MINUTES = 18 * 60;
  private static final int FIRST_REGION_KEY = 2 * MAX_OFFSET_MINUTES + 1;
  private static final int REGION_KEYS = 37_000;

  private Zoned() {}

  /** SQL for the value at these epoch milliseconds, in the zone with this key. */
  public static String of(String millis, String key) {
    return "(to_days(CAST("
        + key
        + " AS INTEGER)) + to_microseconds("
        + millis
        + " + "
        + BIAS
        + " - "
        + key
        + " * "
        + MICROS_PER_DAY
        + "))";
  }

  /** SQL for the value at these epoch milliseconds, in this zone. */
  public static String of(String millis, ZoneId zone) {
    return of(millis, Integer.toString(keyOf(zone)));
  }

  /** SQL for a value's epoch milliseconds, a BIGINT. */
  public static String millis(String value) {
    return "(epoch_us(" + value + ") - " + BIAS + ")";
  }

  /** SQL for the key of a value's zone, a BIGINT. */
  public static String key(String value) {
    return "day(" + value + ")";
  }

  /** The epoch milliseconds of a value as Arrow holds it. */
  public static long millis(int days, long nanos) {
    return days * MICROS_PER_DAY + nanos / 1000 - BIAS;
  }

  public static int keyOf(ZoneId zone) {
    if (zone instanceof ZoneOffset offset) {
      return offset.getTotalSeconds() / 60 + MAX_OFFSET_MINUTES;
    }
    Integer key = zone.getId().equals("UTC") ? null : Regions.KEYS.get(zone.getId());
    return key != null ? key : keyOf(zone.normalized());
  }

  /** UTC and the zero offset share a key, whose zone is named UTC. */
  public static ZoneId zoneOf(long key) {
    if (key == MAX_OFFSET_MINUTES) {
      return ZoneId.of("UTC");
    }
    return key < FIRST_REGION_KEY
        ? ZoneOffset.ofTotalSeconds((int) (key - MAX_OFFSET_MINUTES) * 60)
        : ZoneId.of(Objects.requireNonNull(Regions.NAMES.get((int) key)));
  }

  /** Keys come from the names' hashes, so they do not shift when a JDK adds a region. */
  private static final class Regions {
    static final Map<String, Integer> KEYS = new HashMap<>();
    static final Map<Integer, String> NAMES = new HashMap<>();

    static {
      for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
        int key = FIRST_REGION_KEY + Math.floorMod(name.hashCode(), REGION_KEYS);
        while (NAMES.putIfAbsent(key, name) != null) {
          key++;
        }
        KEYS.put(name, key);
      }
    }
  }
}
