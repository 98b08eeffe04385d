package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.JavaFunction;
import dev.stretto.engine.function.library.eval.CalendarUnit;
import dev.stretto.engine.function.library.eval.TimeZones;
import dev.stretto.engine.type.SqlText;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;

/** The current time, fields of dates and times, Unix times and time zones. */
final class DateTimeFunctions extends LibraryChapter {
  static final String TITLE = "Date and time";

  private static final long DAY = CalendarUnit.DAY.millis();

  DateTimeFunctions() {
    super(TITLE);
    currentTime();
    fields();
    intervalFields();
    unixTimes();
    zones();
  }

  /** The name of the zone whose key is this argument of a Java function. */
  static String zone(JavaFunction.Arguments arguments, int position) {
    return Zoned.zoneOf(arguments.bigint(position)).getId();
  }

  private void currentTime() {
    scalar(
            "now|current_timestamp() -> timestamptz",
            call -> Zoned.of("" + call.startMillis(), call.zone()))
        .neverFails();
    scalar("current_date() -> date", call -> quoted(start(call).toLocalDate())).neverFails();
    scalar("localtime() -> time", call -> quoted(start(call).toLocalTime())).neverFails();
    scalar("localtimestamp() -> timestamp", call -> quoted(start(call).toLocalDateTime()))
        .neverFails();
    scalar(
            "current_time() -> timetz",
            call ->
                Zoned.of(
                    "(" + start(call).with(LocalDate.EPOCH).toInstant().toEpochMilli() + ")",
                    call.zone()))
        .neverFails();
    scalar(
            "current_timezone() -> varchar",
            call -> quoted(TimeZones.canonicalName(call.zone().getId())))
        .neverFails();
  }

  private static ZonedDateTime start(Invocation call) {
    return Instant.ofEpochMilli(call.startMillis()).atZone(call.zone());
  }

  private static String quoted(Object value) {
    return SqlText.string(value.toString());
  }

  private void fields() {
    String dates = "(T:date|timestamp|timestamptz) -> bigint";
    String times = "(T:time|timetz|timestamp|timestamptz) -> bigint";
    field("year" + dates, "year(%s)");
    field("quarter" + dates, "quarter(%s)");
    field("month" + dates, "month(%s)");
    field("week|week_of_year" + dates, "week(%s)");
    field("year_of_week|yow" + dates, "isoyear(%s)");
    field("day|day_of_month" + dates, "day(%s)");
    field("day_of_week|dow" + dates, "isodow(%s)");
    field("day_of_year|doy" + dates, "dayofyear(%s)");
    field("hour" + times, "hour(%s)");
    field("minute" + times, "minute(%s)");
    // Presto ignores the seconds that offsets had before standard time.
    scalar(
            "second" + times,
            call ->
                Moment.isZoned(call.type(0))
                    ? "second(epoch_ms(" + Moment.of(call, 0).millis() + "))"
                    : "second($0)")
        .neverFails()
        .exact();
    field("millisecond" + times, "(millisecond(%s) %% 1000)");
    field("last_day_of_month(T:date|timestamp|timestamptz) -> date", "last_day(%s)");
    field("date(T:timestamp|timestamptz) -> date", "CAST(%s AS DATE)");
    scalar("date(varchar) -> date", call -> call.cast("$0", call.type(0), Type.DATE));
  }

  private void field(String header, String format) {
    scalar(header, call -> format.formatted(Moment.wallClock(call, 0))).neverFails().exact();
  }

  private void intervalFields() {
    scalar("year(interval_ym) -> bigint", "$0 // 12").neverFails();
    scalar("month(interval_ym) -> bigint", "$0 % 12").neverFails();
    scalar("day|day_of_month(interval_ds) -> bigint", "$0 // " + DAY).neverFails();
    scalar("hour(interval_ds) -> bigint", "$0 // 3600000 % 24").neverFails();
    scalar("minute(interval_ds) -> bigint", "$0 // 60000 % 60").neverFails();
    scalar("second(interval_ds) -> bigint", "$0 // 1000 % 60").neverFails();
    scalar("millisecond(interval_ds) -> bigint", "$0 % 1000").neverFails();
    scalar("to_milliseconds(interval_ds) -> bigint", "$0").neverFails();
  }

  private void unixTimes() {
    String millis = millis("floor($0 * 1000 + 0.5)", Zoned.OUT_OF_RANGE);
    // With no zone, Presto rounds the fraction apart from the seconds.
    String inParts =
        millis(
            "floor($0) * 1000 + floor(($0 - floor($0)) * 1000 + 0.5)",
            "A timestamp must be within 290,000 years of 1970");
    scalar(
        "from_unixtime(double) -> timestamp", call -> Moment.inSession(call, inParts).toResult());
    scalar(
        "from_unixtime(double, varchar) -> timestamptz",
        call -> Moment.zoned(call, millis, "java_zone_key($1)"));
    scalar(
        "from_unixtime(double, bigint, bigint) -> timestamptz",
        call -> Moment.zoned(call, millis, "java_offset_key(($1 * 60 + $2) * 60000)"));
    scalar(
            "to_unixtime(T:timestamp|timestamptz) -> double",
            call -> "CAST(" + Moment.of(call, 0).millis() + " AS DOUBLE) / 1000")
        .neverFails();
  }

  /** SQL for the Unix time $0 as a bigint of milliseconds, given it as a whole double of them. */
  private static String millis(String rounded, String limit) {
    String tooFar = fail(ErrorCode.NOT_SUPPORTED, limit + "; from_unixtime takes seconds");
    return SqlText.cast(
        choose("isnan($0)", "0", choose("abs($0) > 9.2e12", tooFar, rounded)), Type.BIGINT);
  }

  private void zones() {
    String names = Operators.AT_TIME_ZONE + "|at_timezone";
    scalar(
        names + "(T:timestamptz|timetz, varchar) -> T", call -> moved(call, "java_zone_key($1)"));
    scalar(
        names + "(T:timestamptz|timetz, interval_ds) -> T",
        call -> moved(call, "java_offset_key($1)"));
    scalar(
            "timezone_hour(timestamptz) -> bigint",
            call -> Moment.of(call, 0).offset() + " // 3600000")
        .neverFails();
    scalar(
            "timezone_minute(timestamptz) -> bigint",
            call -> Moment.of(call, 0).offset() + " // 60000 % 60")
        .neverFails();
    helper("java_zone_key(varchar) -> bigint", a -> TimeZones.key(a.text(0)));
    helper(
        "java_offset_key(bigint) -> bigint",
        a -> TimeZones.key(TimeZones.ofOffsetMillis(a.bigint(0))));
    helper("java_zone_name(bigint) -> varchar", a -> zone(a, 0));
    helper(
        "java_zone_offset(bigint, bigint) -> bigint",
        a -> TimeZones.offset(a.bigint(0), zone(a, 1)));
    helper(
        "java_zone_reading(bigint, bigint) -> bigint",
        a -> TimeZones.toLocal(a.bigint(0), zone(a, 1)));
    helper(
        "java_zone_instant(bigint, bigint) -> bigint",
        a -> TimeZones.toInstant(a.bigint(0), zone(a, 1)));
    helper(
        "java_zone_first_day(bigint, bigint) -> bigint",
        a -> TimeZones.onFirstDay(a.bigint(0), zone(a, 1)));
    helper(
        "java_zone_move_time(bigint, bigint, bigint, bigint) -> bigint",
        a -> TimeZones.moveTime(a.bigint(0), zone(a, 1), zone(a, 2), a.bigint(3)));
  }

  private static String moved(Invocation call, String zone) {
    Moment moment = Moment.of(call, 0);
    return Moment.zoned(
        call,
        call.type(0).is(Type.Kind.TIME_WITH_TIME_ZONE)
            ? "java_zone_move_time(%s, %s, %d)"
                .formatted(moment.arguments(), zone, call.startMillis())
            : moment.millis(),
        zone);
  }
}
