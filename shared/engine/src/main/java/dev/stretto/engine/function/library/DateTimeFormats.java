package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.DateFormats;
import dev.stretto.engine.function.library.eval.DateTimeText;
import dev.stretto.engine.type.SqlText;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints and parses dates and times by pattern. DuckDB prints the common literal patterns. */
final class DateTimeFormats extends LibraryChapter {
  private static final Pattern MYSQL_TOKEN = Pattern.compile("%.?|[^%]+", Pattern.DOTALL);
  private static final Pattern JODA_TOKEN = Pattern.compile("([a-zA-Z])\\1*+|['%]|[^a-zA-Z'%]+");
  private static final Map<String, String> MYSQL_TO_STRFTIME =
      pairs(
          "%a %a %b %b %c %-m %d %d %e %-d %f %f %H %H %h %I %I %I %i %M %j %j %k %-H %l %-I"
              + " %M %B %m %m %p %p %S %S %s %S %T %H:%M:%S %v %V %W %A %x %G %Y %Y %y %y %% %%");
  private static final Map<String, String> JODA_TO_STRFTIME =
      pairs("yyyy %Y YYYY %Y yy %y MM %m MMM %b MMMM %B dd %d HH %H mm %M ss %S SSS %g");

  DateTimeFormats() {
    super(DateTimeFunctions.TITLE);
    printing();
    parsing();
  }

  /** SQL that prints the first argument by a Joda pattern, given as SQL and as text if known. */
  static String joda(Invocation call, String patternSql, Optional<String> pattern) {
    return format(
        call,
        pattern.flatMap(text -> toStrftime(text, JODA_TOKEN, JODA_TO_STRFTIME)),
        "joda",
        patternSql);
  }

  static String joda(Invocation call, String pattern) {
    return joda(call, SqlText.string(pattern), Optional.of(pattern));
  }

  private void printing() {
    scalar(
        "date_format(T:timestamp|timestamptz, varchar) -> varchar",
        call ->
            format(
                call,
                call.literal(1).flatMap(text -> toStrftime(text, MYSQL_TOKEN, MYSQL_TO_STRFTIME)),
                "mysql",
                "$1"));
    scalar(
        "format_datetime(T:timestamp|timestamptz, varchar) -> varchar",
        call -> joda(call, "$1", call.literal(1)));
    scalar("to_iso8601(date) -> varchar(16)", call -> joda(call, "yyyy-MM-dd")).neverFails();
    scalar(
            "to_iso8601(T:timestamp|timestamptz) -> varchar(35)",
            call -> "java_format_iso(" + Moment.of(call, 0).arguments() + ")")
        .neverFails();
    helper(
        "java_format_mysql(bigint, bigint, varchar) -> varchar",
        a -> DateFormats.formatMysql(a.bigint(0), DateTimeFunctions.zone(a, 1), a.text(2)));
    helper(
        "java_format_joda(bigint, bigint, varchar) -> varchar",
        a -> DateFormats.formatJoda(a.bigint(0), DateTimeFunctions.zone(a, 1), a.text(2)));
    helper(
        "java_format_iso(bigint, bigint) -> varchar",
        a -> DateFormats.formatIso(a.bigint(0), DateTimeFunctions.zone(a, 1)));
  }

  private void parsing() {
    scalar(
        "date_parse(varchar, varchar) -> timestamp",
        call ->
            Moment.inSession(call, "java_parse_mysql($0, $1, " + Moment.sessionZone(call) + ")")
                .toResult());
    scalar(
        "parse_datetime(varchar, varchar) -> timestamptz",
        call -> Moment.parsed(call, "java_parse_joda($0, $1, " + Moment.sessionZone(call) + ")"));
    scalar(
        "from_iso8601_timestamp(varchar) -> timestamptz",
        call -> Moment.parsed(call, "java_parse_iso($0, " + Moment.sessionZone(call) + ")"));
    scalar("from_iso8601_date(varchar) -> date", "epoch_ms(java_parse_iso_date($0))");
    computed("parse_duration(varchar) -> interval_ds", a -> DateTimeText.parseDuration(a.text(0)));
    helper(
        "java_parse_mysql(varchar, varchar, bigint) -> bigint",
        a -> DateFormats.parseMysql(a.text(0), a.text(1), DateTimeFunctions.zone(a, 2)));
    helper(
        "java_parse_joda(varchar, varchar, bigint) -> varchar",
        a -> DateFormats.parseJoda(a.text(0), a.text(1), DateTimeFunctions.zone(a, 2)));
    helper(
        "java_parse_iso(varchar, bigint) -> varchar",
        a -> DateFormats.parseIsoTimestamp(a.text(0), DateTimeFunctions.zone(a, 1)));
    helper("java_parse_iso_date(varchar) -> bigint", a -> DateFormats.parseIsoDate(a.text(0)));
  }

  /** DuckDB and Presto print years before the common era differently. */
  private static String format(
      Invocation call, Optional<String> strftime, String dialect, String pattern) {
    String inJava =
        "java_format_%s(%s, %s)".formatted(dialect, Moment.of(call, 0).arguments(), pattern);
    String clock = Moment.wallClock(call, 0);
    return strftime
        .filter(format -> !format.isEmpty() && !Moment.isZoned(call.type(0)))
        .map(
            format ->
                choose(
                    clock + " < DATE '0001-01-01'",
                    inJava,
                    "strftime(" + clock + ", " + SqlText.string(format) + ")"))
        .orElse(inJava);
  }

  private static Optional<String> toStrftime(
      String pattern, Pattern tokens, Map<String, String> fields) {
    StringBuilder format = new StringBuilder();
    for (Matcher token = tokens.matcher(pattern); token.find(); ) {
      String text = token.group();
      boolean plain =
          !text.startsWith("%") && (tokens == MYSQL_TOKEN || text.matches("[^a-zA-Z']+"));
      String translated = plain ? text : fields.get(text);
      if (translated == null) {
        return Optional.empty();
      }
      format.append(translated);
    }
    return Optional.of(format.toString());
  }

  private static Map<String, String> pairs(String words) {
    String[] each = words.split(" ");
    Map<String, String> pairs = new HashMap<>();
    for (int i = 0; i < each.length; i += 2) {
      pairs.put(each[i], each[i + 1]);
    }
    return pairs;
  }
}
