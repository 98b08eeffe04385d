package dev.stretto.dispatch.result;

import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;

/** The text that Presto's clients expect for values that JSON has no form for. */
final class ValueText {
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx");
  private static final long MILLIS_PER_DAY = 86_400_000;

  private ValueText() {}

  /** A literal that is not NULL. */
  static String of(Type type, String text) {
    return switch (type.kind()) {
      case CHAR -> padded(text, type.precision());
      case DECIMAL -> new BigDecimal(text).setScale(type.scale()).toPlainString();
      case VARBINARY -> Base64.getEncoder().encodeToString(HexFormat.of().parseHex(text));
      case INTERVAL_YEAR_TO_MONTH -> months(Long.parseLong(text));
      case INTERVAL_DAY_TO_SECOND -> dayTime(Long.parseLong(text));
      default -> text;
    };
  }

  static String padded(String text, int length) {
    return text + " ".repeat(Math.max(0, length - text.codePointCount(0, text.length())));
  }

  static String date(long epochDay) {
    return LocalDate.ofEpochDay(epochDay).toString();
  }

  static String time(long millisOfDay) {
    return appendClock(new StringBuilder(12), millisOfDay).toString();
  }

  static String timestamp(long millis) {
    StringBuilder text = new StringBuilder(23).append(date(Math.floorDiv(millis, MILLIS_PER_DAY)));
    return appendClock(text.append(' '), millis).toString();
  }

  static String zonedTimestamp(long epochMillis, ZoneId zone) {
    return timestamp(wallClock(epochMillis, zone)) + " " + name(zone);
  }

  static String zonedTime(long epochMillis, ZoneId zone) {
    return time(wallClock(epochMillis, zone)) + " " + name(zone);
  }

  /** A time and its zone, with the zone as the offset it had on the day that times belong to. */
  static String withOffset(String zonedTime) {
    String[] parts = zonedTime.split(" ", 2);
    ZoneOffset offset =
        ZoneId.of(parts[1]).getRules().getOffset(LocalDate.EPOCH.atTime(LocalTime.parse(parts[0])));
    return parts[0] + OFFSET.format(offset);
  }

  /** Reads a timestamp, which is taken to be in UTC unless it names a zone. */
  static long epochMillis(String timestamp) {
    String[] parts = timestamp.split(" ", 3);
    return LocalDate.parse(parts[0])
        .atTime(LocalTime.parse(parts[1]))
        .atZone(parts.length > 2 ? ZoneId.of(parts[2]) : ZoneOffset.UTC)
        .toInstant()
        .toEpochMilli();
  }

  static String months(long months) {
    return (months < 0 ? "-" : "") + Math.abs(months / 12) + "-" + Math.abs(months % 12);
  }

  static String dayTime(long millis) {
    StringBuilder text =
        new StringBuilder(millis < 0 ? "-" : "").append(Math.abs(millis / MILLIS_PER_DAY));
    return appendClock(text.append(' '), Math.abs(millis % MILLIS_PER_DAY)).toString();
  }

  private static long wallClock(long epochMillis, ZoneId zone) {
    return epochMillis
        + zone.getRules().getOffset(Instant.ofEpochMilli(epochMillis)).getTotalSeconds() * 1000L;
  }

  private static String name(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  /** Several times faster than a formatter, which shows in results of many timestamps. */
  private static StringBuilder appendClock(StringBuilder text, long millis) {
    int ofDay = (int) Math.floorMod(millis, MILLIS_PER_DAY);
    appendTwoDigits(text, ofDay / 3_600_000).append(':');
    appendTwoDigits(text, ofDay / 60_000 % 60).append(':');
    appendTwoDigits(text, ofDay / 1000 % 60).append('.');
    return appendTwoDigits(text, ofDay % 1000 / 10).append(ofDay % 10);
  }

  private static StringBuilder appendTwoDigits(StringBuilder text, int number) {
    return text.append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
  }
}
