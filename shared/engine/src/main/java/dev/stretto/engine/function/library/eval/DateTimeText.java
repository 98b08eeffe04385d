package dev.stretto.engine.function.library.eval;

import dev.stretto.model.error.StrettoException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text that dates, times and intervals are cast from and to. Malformed text gives null. */
public final class DateTimeText {
  private static final long MILLIS_PER_DAY = CalendarUnit.DAY.millis();
  private static final String DATE = "(?<year>[+-]?\\d{1,9})-(?<month>\\d\\d?)-(?<day>\\d\\d?)";
  private static final String TIME =
      "(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?:\\.(?<fraction>\\d{1,%d}))?)?";
  private static final String ZONE = " ?(?<zone>[+-]\\d\\d(?::?\\d\\d)?|[A-Za-z][\\w/+-]*)";
  private static final Pattern DATE_TEXT = Pattern.compile(DATE);
  private static final Pattern TIME_TEXT = Pattern.compile(TIME.formatted(3));
  private static final Pattern ZONED_TIME_TEXT = Pattern.compile(TIME.formatted(3) + ZONE);
  private static final Pattern TIMESTAMP_TEXT =
      Pattern.compile(DATE + "(?: " + TIME.formatted(9) + ")?(?:" + ZONE + ")?");
  private static final Pattern DURATION = Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]+)\\s*");
  private static final Map<String, Long> NANOS_PER_UNIT =
      Map.of(
          "ns", 1L,
          "us", TimeUnit.MICROSECONDS.toNanos(1),
          "ms", TimeUnit.MILLISECONDS.toNanos(1),
          "s", TimeUnit.SECONDS.toNanos(1),
          "m", TimeUnit.MINUTES.toNanos(1),
          "h", TimeUnit.HOURS.toNanos(1),
          "d", TimeUnit.DAYS.toNanos(1));

  private DateTimeText() {}

  /** Midnight of the date, in milliseconds. */
  public static @Nullable Long parseDate(String text) {
    return parse(DATE_TEXT, text.strip(), DateTimeText::midnight);
  }

  /** Milliseconds since midnight. */
  public static @Nullable Long parseTime(String text) {
    return parse(TIME_TEXT, text, DateTimeText::timeOfDay);
  }

  /** The instant on the first day of 1970, a space, and the zone. */
  public static @Nullable String parseZonedTime(String text) {
    return parse(
        ZONED_TIME_TEXT, text, parts -> zoned(timeOfDay(parts), zone(parts, TimeZones.UTC)));
  }

  /** The local time in the session's zone. */
  public static @Nullable Long parseTimestamp(String text, String sessionZone) {
    return parse(
        TIMESTAMP_TEXT,
        text.strip(),
        parts ->
            TimeZones.toLocal(
                instant(midnight(parts) + timeOfDay(parts), zone(parts, sessionZone)),
                sessionZone));
  }

  /** The instant, a space, and the zone. */
  public static @Nullable String parseZonedTimestamp(String text, String sessionZone) {
    return parse(
        TIMESTAMP_TEXT,
        text.strip(),
        parts -> zoned(midnight(parts) + timeOfDay(parts), zone(parts, sessionZone)));
  }

  public static String formatDayInterval(long millis) {
    Duration size = Duration.ofMillis(millis).abs();
    return String.format(
        Locale.ROOT,
        "%s%d %02d:%02d:%02d.%03d",
        millis < 0 ? "-" : "",
        size.toDays(),
        size.toHoursPart(),
        size.toMinutesPart(),
        size.toSecondsPart(),
        size.toMillisPart());
  }

  public static String formatYearInterval(long months) {
    return (months < 0 ? "-" : "") + Math.abs(months) / 12 + "-" + Math.abs(months) % 12;
  }

  public static long parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    Long nanos = parts.matches() ? NANOS_PER_UNIT.get(parts.group(2)) : null;
    if (nanos == null) {
      throw Arguments.invalid("duration is not a valid data duration string: " + text);
    }
    BigDecimal millis = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(nanos, 6));
    return Arguments.checked(() -> millis.setScale(0, RoundingMode.HALF_UP).longValueExact());
  }

  private static <T> @Nullable T parse(Pattern form, String text, Function<Matcher, T> reader) {
    Matcher parts = form.matcher(text);
    try {
      return parts.matches() ? reader.apply(parts) : null;
    } catch (DateTimeException | IllegalArgumentException | StrettoException noSuchTime) {
      return null;
    }
  }

  private static long midnight(Matcher parts) {
    return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
            .toEpochDay()
        * MILLIS_PER_DAY;
  }

  private static long timeOfDay(Matcher parts) {
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "") + "000";
    LocalTime time =
        LocalTime.of(number(parts, "hour"), number(parts, "minute"), number(parts, "second"));
    return time.toSecondOfDay() * 1000L + Integer.parseInt(fraction.substring(0, 3));
  }

  private static int number(Matcher parts, String name) {
    String digits = parts.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static String zone(Matcher parts, String otherwise) {
    String written = parts.group("zone");
    return TimeZones.canonicalName(
        written == null ? otherwise : written.replaceFirst("^([+-]\\d\\d)(\\d\\d)$", "$1:$2"));
  }

  private static String zoned(long local, String zone) {
    return instant(local, zone) + " " + zone;
  }

  private static long instant(long local, String zone) {
    long instant = TimeZones.toInstant(local, zone);
    Arguments.require(TimeZones.toLocal(instant, zone) == local, "The clocks skip this time");
    return instant;
  }
}
