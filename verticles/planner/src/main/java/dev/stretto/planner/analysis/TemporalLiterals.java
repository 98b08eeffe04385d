package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.CurrentTime;
import com.facebook.presto.sql.tree.IntervalLiteral;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.TimeLiteral;
import com.facebook.presto.sql.tree.TimestampLiteral;
import dev.stretto.engine.function.library.eval.TimeZones;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.session.Session;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads date, time and interval literals, and the keywords for the current time. */
final class TemporalLiterals {
  private static final String DAY = "(?<year>-?\\d{1,9})-(?<month>\\d{1,2})-(?<day>\\d{1,2})";
  private static final String CLOCK =
      "(?<hour>\\d{1,2}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?:\\.(?<fraction>\\d{1,9}))?)?";
  private static final String ZONE = "(?: ?(?<zone>[+-]\\d[\\d:]*|[A-Za-z][\\w/+:-]*))?";
  private static final Pattern DATE = Pattern.compile(DAY);
  private static final Pattern TIME = Pattern.compile(CLOCK + ZONE);
  private static final Pattern TIMESTAMP = Pattern.compile(DAY + "(?: " + CLOCK + ")?" + ZONE);
  private static final Pattern SHORT_OFFSET =
      Pattern.compile("(?:UTC|GMT|UT)?([+-])(\\d{1,2}):?(\\d\\d)?");
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

  /** By interval field, from YEAR to SECOND: its months or milliseconds, and what precedes it. */
  private static final List<Long> UNITS = List.of(12L, 1L, 86_400_000L, 3_600_000L, 60_000L, 1000L);

  private static final List<String> SEPARATORS = List.of("", "-", "", " ", ":", ":");

  private TemporalLiterals() {}

  /** Empty if the text is not a plain date, and is left to the cast to judge. */
  static Optional<Expr> date(String text) {
    Matcher parts = DATE.matcher(text);
    try {
      return parts.matches()
          ? Optional.of(new Literal(Type.DATE, day(parts).toString()))
          : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  static Literal timestamp(TimestampLiteral node) {
    return read(
        node,
        node.getValue(),
        TIMESTAMP,
        "timestamp",
        parts ->
            zoned(existingReading(parts), parts, Type.TIMESTAMP, Type.TIMESTAMP_WITH_TIME_ZONE));
  }

  static Literal time(TimeLiteral node) {
    return read(
        node,
        node.getValue(),
        TIME,
        "time",
        parts -> zoned(MILLIS.format(clock(parts)), parts, Type.TIME, Type.TIME_WITH_TIME_ZONE));
  }

  static Literal current(CurrentTime node, Session session) {
    if (node.getPrecision() != null) {
      throw Errors.invalid(node, "non-default precision not yet supported");
    }
    ZonedDateTime now =
        Instant.ofEpochMilli(session.startMillis()).atZone(ZoneId.of(session.timeZone()));
    String day = now.toLocalDate().toString();
    String clock = MILLIS.format(now);
    return switch (node.getFunction()) {
      case DATE -> new Literal(Type.DATE, day);
      case LOCALTIME -> new Literal(Type.TIME, clock);
      case LOCALTIMESTAMP -> new Literal(Type.TIMESTAMP, day + " " + clock);
      case TIME -> new Literal(Type.TIME_WITH_TIME_ZONE, clock + " " + session.timeZone());
      case TIMESTAMP ->
          new Literal(Type.TIMESTAMP_WITH_TIME_ZONE, day + " " + clock + " " + session.timeZone());
    };
  }

  static Literal interval(IntervalLiteral node) {
    int first = node.getStartField().ordinal();
    int last = node.getEndField().orElse(node.getStartField()).ordinal();
    if (last < first
        || (node.isYearToMonth() && last > IntervalLiteral.IntervalField.MONTH.ordinal())) {
      throw Errors.invalid(node, "Invalid interval qualifier");
    }
    StringBuilder shape = new StringBuilder("([+-]?)");
    for (int field = first; field <= last; field++) {
      String number = field == UNITS.size() - 1 ? "(\\d{1,10}(?:\\.\\d{0,9})?)" : "(\\d{1,10})";
      shape.append(field == first ? number : "(?:" + SEPARATORS.get(field) + number + ")?");
    }
    return read(
        node,
        node.getValue(),
        Pattern.compile(shape.toString()),
        "interval",
        parts -> {
          long total = 0;
          for (int field = first; field <= last; field++) {
            String number = Objects.requireNonNullElse(parts.group(field - first + 2), "0");
            total +=
                new BigDecimal(number).multiply(BigDecimal.valueOf(UNITS.get(field))).longValue();
          }
          total *= (parts.group(1).equals("-") ? -1L : 1L) * node.getSign().multiplier();
          return node.isYearToMonth()
              ? new Literal(Type.INTERVAL_YEAR_TO_MONTH, Integer.toString(Math.toIntExact(total)))
              : new Literal(Type.INTERVAL_DAY_TO_SECOND, Long.toString(total));
        });
  }

  private static Literal read(
      Node node, String text, Pattern shape, String kind, Function<Matcher, Literal> build) {
    Matcher parts = shape.matcher(text);
    String complaint = "'" + text + "' is not a valid " + kind + " literal";
    if (!parts.matches()) {
      throw Errors.invalid(node, complaint);
    }
    try {
      return build.apply(parts);
    } catch (DateTimeException | ArithmeticException e) {
      throw Errors.invalid(node, complaint);
    }
  }

  /** Refuses a time that the zone's clocks skip. */
  private static String existingReading(Matcher parts) {
    LocalDateTime reading = day(parts).atTime(clock(parts));
    String zone = parts.group("zone");
    if (zone != null && ZoneId.of(zoneName(zone)).getRules().getValidOffsets(reading).isEmpty()) {
      throw new DateTimeException(reading + " does not exist in " + zone);
    }
    return reading.toLocalDate() + " " + MILLIS.format(reading);
  }

  private static LocalDate day(Matcher parts) {
    return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
  }

  private static LocalTime clock(Matcher parts) {
    String millis =
        (Objects.requireNonNullElse(parts.group("fraction"), "") + "000").substring(0, 3);
    return LocalTime.of(
        number(parts, "hour"),
        number(parts, "minute"),
        number(parts, "second"),
        Integer.parseInt(millis) * 1_000_000);
  }

  private static int number(Matcher parts, String group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }

  private static Literal zoned(String local, Matcher parts, Type plain, Type withZone) {
    String zone = parts.group("zone");
    return zone == null
        ? new Literal(plain, local)
        : new Literal(withZone, local + " " + zoneName(zone));
  }

  /** Presto has one name for each offset, and calls every spelling of zero UTC. */
  private static String zoneName(String text) {
    Matcher offset = SHORT_OFFSET.matcher(text);
    int sign = text.contains("-") ? -1 : 1;
    if (offset.matches()) {
      ZoneOffset written =
          ZoneOffset.ofHoursMinutes(
              sign * Integer.parseInt(offset.group(2)),
              sign * Integer.parseInt(Objects.requireNonNullElse(offset.group(3), "0")));
      return TimeZones.ofOffset(written.getTotalSeconds() / 60);
    }
    ZoneId zone = ZoneId.of(text);
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }
}
