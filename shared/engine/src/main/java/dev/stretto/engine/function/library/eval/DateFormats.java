package dev.stretto.engine.function.library.eval;

import java.util.Locale;
import java.util.function.Function;
import org.joda.time.DateTime;
import org.joda.time.chrono.ISOChronology;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.DateTimeFormatterBuilder;
import org.joda.time.format.ISODateTimeFormat;

/**
 * Prints and parses instants by MySQL's patterns, Joda's patterns and ISO 8601. A parsed value with
 * a zone is returned as its milliseconds, a space and the zone's name.
 */
public final class DateFormats {
  /** Two-digit years fall in the century from 1970. */
  private static final int PIVOT_YEAR = 2020;

  private static final Function<String, DateTimeFormatter> MYSQL =
      Arguments.cached(DateFormats::compileMysql);
  private static final Function<String, DateTimeFormatter> JODA =
      Arguments.cached(pattern -> DateTimeFormat.forPattern(pattern).withLocale(Locale.US));

  private DateFormats() {}

  public static String formatMysql(long instant, String zone, String pattern) {
    return print(MYSQL.apply(pattern), instant, zone);
  }

  public static long parseMysql(String text, String pattern, String zone) {
    return Arguments.checked(
        () -> MYSQL.apply(pattern).withZone(TimeZones.named(zone)).parseMillis(text));
  }

  public static String formatJoda(long instant, String zone, String pattern) {
    return Arguments.checked(() -> print(JODA.apply(pattern), instant, zone));
  }

  public static String parseJoda(String text, String pattern, String zone) {
    return Arguments.checked(() -> parseZoned(JODA.apply(pattern), text, zone));
  }

  public static String formatIso(long instant, String zone) {
    return print(ISODateTimeFormat.dateTime(), instant, zone);
  }

  public static String parseIsoTimestamp(String text, String zone) {
    return Arguments.checked(() -> parseZoned(ISODateTimeFormat.dateTimeParser(), text, zone));
  }

  public static long parseIsoDate(String text) {
    return Arguments.checked(
        () -> ISODateTimeFormat.dateElementParser().withZoneUTC().parseMillis(text));
  }

  private static String print(DateTimeFormatter format, long instant, String zone) {
    return format.withZone(TimeZones.named(zone)).print(instant);
  }

  private static String parseZoned(DateTimeFormatter format, String text, String zone) {
    DateTime parsed =
        format
            .withChronology(ISOChronology.getInstance(TimeZones.named(zone)))
            .withOffsetParsed()
            .parseDateTime(text);
    return parsed.getMillis() + " " + TimeZones.canonicalName(parsed.getZone().getID());
  }

  private static DateTimeFormatter compileMysql(String pattern) {
    DateTimeFormatterBuilder format = new DateTimeFormatterBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      if (pattern.charAt(i) != '%') {
        format.appendLiteral(pattern.charAt(i));
      } else if (++i < pattern.length()) {
        appendSpecifier(format, pattern.charAt(i));
      }
    }
    Arguments.require(format.canBuildFormatter(), "The date format string is empty");
    return format.toFormatter().withLocale(Locale.US);
  }

  private static void appendSpecifier(DateTimeFormatterBuilder format, char specifier) {
    switch (specifier) {
      case 'a' -> format.appendDayOfWeekShortText();
      case 'b' -> format.appendMonthOfYearShortText();
      case 'c' -> format.appendMonthOfYear(1);
      case 'd' -> format.appendDayOfMonth(2);
      case 'e' -> format.appendDayOfMonth(1);
      case 'f' -> format.appendFractionOfSecond(6, 9);
      case 'H' -> format.appendHourOfDay(2);
      case 'h', 'I' -> format.appendClockhourOfHalfday(2);
      case 'i' -> format.appendMinuteOfHour(2);
      case 'j' -> format.appendDayOfYear(3);
      case 'k' -> format.appendHourOfDay(1);
      case 'l' -> format.appendClockhourOfHalfday(1);
      case 'M' -> format.appendMonthOfYearText();
      case 'm' -> format.appendMonthOfYear(2);
      case 'p' -> format.appendHalfdayOfDayText();
      case 'r' -> format.appendPattern("hh:mm:ss a");
      case 'S', 's' -> format.appendSecondOfMinute(2);
      case 'T' -> format.appendPattern("HH:mm:ss");
      case 'v' -> format.appendWeekOfWeekyear(2);
      case 'W' -> format.appendDayOfWeekText();
      case 'x' -> format.appendWeekyear(4, 4);
      case 'Y' -> format.appendYear(4, 4);
      case 'y' -> format.appendTwoDigitYear(PIVOT_YEAR);
      case 'D', 'U', 'u', 'V', 'w', 'X' ->
          throw Arguments.invalid("%" + specifier + " not supported in date format string");
      default -> format.appendLiteral(specifier);
    }
  }
}
