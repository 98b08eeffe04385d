package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.DateTimeText;
import dev.stretto.model.error.ErrorCode;

/** Casts among dates and times, and between them and text. */
final class DateTimeCasts extends LibraryChapter {
  private static final String PLAIN_DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";
  private static final String PLAIN_TIME = "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,3})?";

  DateTimeCasts() {
    super(DateTimeFunctions.TITLE);
    amongThemselves();
    toText();
    fromText();
  }

  private void amongThemselves() {
    cast("(time) -> timestamp", "epoch_ms(epoch_ms($0))").neverFails();
    cast("(date) -> timestamp", "$0").neverFails();
    cast("(date) -> timestamptz", call -> Moment.ofReading(call, "epoch_ms($0)").toResult())
        .neverFails();
    cast("(timestamp) -> date", "$0").neverFails();
    cast("(timestamptz) -> date", DateTimeCasts::convert).neverFails();
    cast("(T:timetz|timestamptz) -> timestamp", DateTimeCasts::convert).neverFails();
    cast("(T:time|timetz|timestamp) -> timestamptz", DateTimeCasts::convert).neverFails();
    cast("(timestamp) -> time", call -> Moment.isSteady(call, 0) ? "$0" : convert(call))
        .neverFails();
    cast("(T:timetz|timestamptz) -> time", DateTimeCasts::convert).neverFails();
    cast("(T:time|timestamp|timestamptz) -> timetz", DateTimeCasts::convert).neverFails();
  }

  private static String convert(Invocation call) {
    return Moment.of(call, 0).toResult();
  }

  /** As in Presto, a bounded varchar does not cut these short. */
  private void toText() {
    String timestamp = "yyyy-MM-dd HH:mm:ss.SSS";
    cast("(date) -> varchar", call -> DateTimeFormats.joda(call, "yyyy-MM-dd")).neverFails();
    cast("(timestamp) -> varchar", call -> DateTimeFormats.joda(call, timestamp)).neverFails();
    cast("(time) -> varchar", "strftime(epoch_ms(epoch_ms($0)), '%H:%M:%S.%g')").neverFails();
    cast("(timestamptz) -> varchar", call -> withZone(call, timestamp)).neverFails();
    cast("(timetz) -> varchar", call -> withZone(call, "HH:mm:ss.SSS")).neverFails();
    cast("(interval_ds) -> varchar", "java_day_interval_text($0)").neverFails();
    cast("(interval_ym) -> varchar", "java_year_interval_text($0)").neverFails();
    helper(
        "java_day_interval_text(bigint) -> varchar",
        a -> DateTimeText.formatDayInterval(a.bigint(0)));
    helper(
        "java_year_interval_text(bigint) -> varchar",
        a -> DateTimeText.formatYearInterval(a.bigint(0)));
  }

  private static String withZone(Invocation call, String pattern) {
    return DateTimeFormats.joda(call, pattern)
        + " || ' ' || java_zone_name("
        + Moment.of(call, 0).zone()
        + ")";
  }

  private void fromText() {
    cast(
        "(varchar) -> date",
        call ->
            parsed(call, plain(PLAIN_DATE, "DATE"), "CAST(epoch_ms(java_text_date($0)) AS DATE)"));
    cast("(varchar) -> time", call -> parsed(call, "epoch_ms(java_text_time($0))"));
    cast("(varchar) -> timetz", call -> Moment.parsed(call, parsed(call, "java_text_timetz($0)")));
    cast("(varchar) -> timestamp", DateTimeCasts::parseTimestamp);
    cast(
        "(varchar) -> timestamptz",
        call ->
            Moment.parsed(
                call, parsed(call, "java_text_timestamptz($0, " + Moment.sessionZone(call) + ")")));
    helper("java_text_date(varchar) -> bigint", a -> DateTimeText.parseDate(a.text(0)));
    helper("java_text_time(varchar) -> bigint", a -> DateTimeText.parseTime(a.text(0)));
    helper("java_text_timetz(varchar) -> varchar", a -> DateTimeText.parseZonedTime(a.text(0)));
    helper(
        "java_text_timestamp(varchar, bigint) -> bigint",
        a -> DateTimeText.parseTimestamp(a.text(0), DateTimeFunctions.zone(a, 1)));
    helper(
        "java_text_timestamptz(varchar, bigint) -> varchar",
        a -> DateTimeText.parseZonedTimestamp(a.text(0), DateTimeFunctions.zone(a, 1)));
  }

  private static String parseTimestamp(Invocation call) {
    String inJava = "epoch_ms(java_text_timestamp($0, " + Moment.sessionZone(call) + "))";
    return call.zone().getRules().isFixedOffset()
        ? parsed(call, plain(PLAIN_DATE + "( " + PLAIN_TIME + ")?", "TIMESTAMP"), inJava)
        : parsed(call, inJava);
  }

  /** DuckDB accepts more forms than Presto, so it gets only the usual one. */
  private static String plain(String form, String type) {
    return "CASE WHEN regexp_full_match($0, '%s') THEN TRY_CAST($0 AS %s) END"
        .formatted(form, type);
  }

  /** What the first parser to succeed gives, or the cast's error. */
  private static String parsed(Invocation call, String... parsers) {
    String message = "'Value cannot be cast to " + call.resultType() + ": ' || $0";
    return "coalesce(%s, CASE WHEN $0 IS NOT NULL THEN %s END)"
        .formatted(
            String.join(", ", parsers), call.failCast(ErrorCode.INVALID_CAST_ARGUMENT, message));
  }
}
