package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.type.Type;
import java.time.Instant;
import java.time.ZoneId;

/**
 * SQL for a date or time of any kind as an instant in a zone, on which all kinds compute alike.
 *
 * <p>Under Presto's legacy rules a plain timestamp or time is an instant in the session's zone. We
 * hold its wall-clock reading, so reading its fields needs no zone. A date is in UTC, and a time is
 * on the first day of 1970.
 *
 * @param millis SQL for the epoch milliseconds
 * @param zone SQL for the zone's key
 */
record Moment(Invocation call, String millis, String zone) {
  static final String UTC = Integer.toString(Zoned.keyOf(ZoneId.of("UTC")));

  static Moment of(Invocation call, int position) {
    String value = "$" + position;
    String reading = "epoch_ms(" + value + ")";
    return switch (call.type(position).kind()) {
      case DATE -> new Moment(call, reading, UTC);
      case TIME -> inSession(call, "(" + reading + " - " + firstOffset(call) + ")");
      case TIMESTAMP -> ofReading(call, reading);
      default -> new Moment(call, Zoned.millis(value), Zoned.key(value));
    };
  }

  static Moment inSession(Invocation call, String millis) {
    return new Moment(call, millis, sessionZone(call));
  }

  /** The instant at which the session's clocks show these milliseconds. */
  static Moment ofReading(Invocation call, String reading) {
    return inSession(
        call,
        sessionIsFixed(call)
            ? "(" + reading + " - " + firstOffset(call) + ")"
            : "java_zone_instant(" + reading + ", " + sessionZone(call) + ")");
  }

  /** SQL for a zoned value that Java returned as its milliseconds, a space and its zone. */
  static String parsed(Invocation call, String text) {
    return call.let(
        text,
        both ->
            zoned(
                call,
                "CAST(split_part(" + both + ", ' ', 1) AS BIGINT)",
                "java_zone_key(split_part(" + both + ", ' ', 2))"));
  }

  /** SQL for a DuckDB date, time or timestamp that has an argument's wall-clock fields. */
  static String wallClock(Invocation call, int position) {
    return isZoned(call.type(position)) ? of(call, position).wallClock() : "$" + position;
  }

  /** Whether the argument's wall clock never jumps, so that DuckDB's arithmetic on it is right. */
  static boolean isSteady(Invocation call, int position) {
    Type type = call.type(position);
    return type.is(Type.Kind.DATE) || (type.is(Type.Kind.TIMESTAMP) && sessionIsFixed(call));
  }

  static boolean isZoned(Type type) {
    return type.is(Type.Kind.TIMESTAMP_WITH_TIME_ZONE) || type.is(Type.Kind.TIME_WITH_TIME_ZONE);
  }

  static String sessionZone(Invocation call) {
    return Integer.toString(Zoned.keyOf(call.zone()));
  }

  Moment at(String otherMillis) {
    return new Moment(call, otherMillis, zone);
  }

  Moment in(String otherZone) {
    return new Moment(call, millis, otherZone);
  }

  /** The milliseconds and the zone, as arguments of a Java function. */
  String arguments() {
    return millis + ", " + zone;
  }

  String offset() {
    if (zone.equals(UTC) || (zone.equals(sessionZone(call)) && sessionIsFixed(call))) {
      return zone.equals(UTC) ? "0" : firstOffset(call);
    }
    return LibraryChapter.choose(zone + " = " + UTC, "0", "java_zone_offset(" + arguments() + ")");
  }

  String wallClock() {
    String offset = offset();
    return offset.startsWith("CASE")
        ? "epoch_ms(java_zone_reading(" + arguments() + "))"
        : "epoch_ms(" + millis + " + " + offset + ")";
  }

  /** SQL for this as a value of the call's result type. */
  String toResult() {
    return switch (call.resultType().kind()) {
      case DATE -> "CAST(" + wallClock() + " AS DATE)";
      case TIMESTAMP -> in(sessionZone(call)).wallClock();
      case TIME -> "CAST(epoch_ms(" + onFirstDay() + " + " + firstOffset(call) + ") AS TIME)";
      case TIME_WITH_TIME_ZONE -> Zoned.of(onFirstDay(), zone);
      default -> zoned(call, millis, zone);
    };
  }

  /** SQL for a timestamp with a time zone, or an error if none can hold the instant. */
  static String zoned(Invocation call, String millis, String zone) {
    return Zoned.of(
        call.let(
            millis,
            instant ->
                LibraryChapter.choose(
                    "abs(" + instant + ") >= " + Zoned.MILLIS_LIMIT,
                    Chapter.fail(ErrorCode.NOT_SUPPORTED, Zoned.OUT_OF_RANGE),
                    instant)),
        zone);
  }

  private String onFirstDay() {
    return "java_zone_first_day(" + arguments() + ")";
  }

  private static boolean sessionIsFixed(Invocation call) {
    return call.zone().getRules().isFixedOffset();
  }

  private static String firstOffset(Invocation call) {
    return "(" + call.zone().getRules().getOffset(Instant.EPOCH).getTotalSeconds() * 1000L + ")";
  }
}
