package dev.stretto.engine.function.library.eval;

import dev.stretto.engine.type.Zoned;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.joda.time.DateTimeZone;

/** Time zones by Presto's names. A local time is a wall clock's reading as milliseconds of UTC. */
public final class TimeZones {
  public static final String UTC = "UTC";

  private static final int MAX_OFFSET_MINUTES = 14 * 60;
  private static final int MILLIS_PER_MINUTE = 60_000;
  private static final Pattern UTC_ALIAS =
      Pattern.compile("(etc/)?(utc|z|ut|uct|gmt|gmt0|greenwich|universal|zulu)");
  private static final Pattern OFFSET =
      Pattern.compile("(etc/)?(gmt|utc|ut)?([+-])(\\d{1,2})(?::(\\d\\d))?");
  private static final Function<String, DateTimeZone> ZONES =
      Arguments.cached(name -> DateTimeZone.forID(canonicalName(name)));
  private static final Function<String, Integer> KEYS =
      Arguments.cached(name -> Zoned.keyOf(ZoneId.of(canonicalName(name))));

  private TimeZones() {}

  private static final class Regions {
    static final Map<String, String> BY_LOWER_CASE =
        ZoneId.getAvailableZoneIds().stream()
            .filter(id -> !id.matches("EST|HST|MST"))
            .filter(DateTimeZone.getAvailableIDs()::contains)
            .collect(Collectors.toMap(id -> id.toLowerCase(Locale.ROOT), id -> id));
  }

  /** The name that Presto prints: UTC, a region, or an offset like +05:30. */
  public static String canonicalName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (UTC_ALIAS.matcher(lower).matches()) {
      return UTC;
    }
    Matcher offset = OFFSET.matcher(lower);
    if (offset.matches()) {
      int minutes = offset.group(5) == null ? 0 : Integer.parseInt(offset.group(5));
      // The tz database's Etc/GMT+5 is five hours behind Greenwich.
      boolean behind = offset.group(3).equals("-") != lower.startsWith("etc/gmt");
      return ofOffset((behind ? -1 : 1) * (Integer.parseInt(offset.group(4)) * 60L + minutes));
    }
    String region = Regions.BY_LOWER_CASE.get(lower);
    if (region == null) {
      throw Arguments.invalid("Time zone not supported: " + name);
    }
    return region;
  }

  public static String ofOffset(long minutes) {
    Arguments.require(
        minutes >= -MAX_OFFSET_MINUTES && minutes <= MAX_OFFSET_MINUTES,
        "Invalid offset minutes " + minutes);
    long size = Math.abs(minutes);
    return minutes == 0
        ? UTC
        : String.format(Locale.ROOT, "%s%02d:%02d", minutes < 0 ? "-" : "+", size / 60, size % 60);
  }

  public static String ofOffsetMillis(long millis) {
    Arguments.require(
        millis % MILLIS_PER_MINUTE == 0,
        "Invalid time zone offset interval: interval contains seconds");
    return ofOffset(millis / MILLIS_PER_MINUTE);
  }

  /** The key by which a value carries this zone. */
  public static int key(String name) {
    return KEYS.apply(name);
  }

  /** The same time of day on the first day of 1970, at the instant's own offset. */
  public static long onFirstDay(long instant, String zone) {
    long offset = offset(instant, zone);
    return Math.floorMod(instant + offset, CalendarUnit.DAY.millis()) - offset;
  }

  /** A time of day in another zone, by the offsets that the two zones have now. */
  public static long moveTime(long instant, String from, String to, long now) {
    long reading = instant + offset(0, from) - offset(now, from) + offset(now, to);
    return Math.floorMod(reading, CalendarUnit.DAY.millis()) - offset(0, to);
  }

  public static long offset(long instant, String zone) {
    return named(zone).getOffset(instant);
  }

  public static long toLocal(long instant, String zone) {
    return named(zone).convertUTCToLocal(instant);
  }

  /** A reading that occurs twice is the earlier instant; one that is skipped moves forward. */
  public static long toInstant(long local, String zone) {
    return local - named(zone).getOffsetFromLocal(local);
  }

  static DateTimeZone named(String name) {
    return name.equals(UTC) ? DateTimeZone.UTC : ZONES.apply(name);
  }
}
