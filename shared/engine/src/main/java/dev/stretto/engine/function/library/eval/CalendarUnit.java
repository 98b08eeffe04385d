package dev.stretto.engine.function.library.eval;

import dev.stretto.model.type.Type;
import java.util.Arrays;
import java.util.Optional;
import org.joda.time.DateTimeField;
import org.joda.time.DateTimeFieldType;
import org.joda.time.chrono.ISOChronology;

/** The units of date_add, date_diff and date_trunc, and their arithmetic in a time zone. */
public enum CalendarUnit {
  MILLISECOND(1),
  SECOND(1_000),
  MINUTE(60_000),
  HOUR(3_600_000),
  DAY(86_400_000),
  WEEK(604_800_000),
  MONTH(0),
  QUARTER(0),
  YEAR(0);

  private static final int MONTHS_PER_QUARTER = 3;

  private final long millis;

  CalendarUnit(long millis) {
    this.millis = millis;
  }

  public static Optional<CalendarUnit> named(String name) {
    return Arrays.stream(values()).filter(unit -> unit.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The unit's length where clocks never change; zero for months, quarters and years. */
  public long millis() {
    return millis;
  }

  public int months() {
    return switch (this) {
      case MONTH -> 1;
      case QUARTER -> MONTHS_PER_QUARTER;
      case YEAR -> 12;
      default -> 0;
    };
  }

  /** Whether a value of the kind has this unit: a date has no hours, a time has no days. */
  public boolean appliesTo(Type.Kind kind) {
    return switch (kind) {
      case DATE -> compareTo(DAY) >= 0;
      case TIME, TIME_WITH_TIME_ZONE -> compareTo(DAY) < 0;
      default -> true;
    };
  }

  /** Returns the name of a unit that applies to the kind, and refuses any other. */
  public static String check(String name, String kind) {
    return named(name)
        .filter(unit -> unit.appliesTo(Type.Kind.valueOf(kind)))
        .orElseThrow(
            () ->
                Arguments.invalid(
                    "'%s' is not a valid %s field".formatted(name, kind.replace('_', ' '))))
        .name();
  }

  public static long add(String name, long count, long instant, String zone) {
    CalendarUnit unit = valueOf(name);
    return Arguments.checked(
        () -> unit.field(zone).add(instant, Math.multiplyExact(count, unit.steps())));
  }

  public static long difference(String name, long from, long to, String zone) {
    CalendarUnit unit = valueOf(name);
    return unit.field(zone).getDifferenceAsLong(to, from) / unit.steps();
  }

  public static long truncate(String name, long instant, String zone) {
    CalendarUnit unit = valueOf(name);
    DateTimeField field = unit.field(zone);
    long start = field.roundFloor(instant);
    return unit == QUARTER
        ? field.add(start, -((field.get(start) - 1) % MONTHS_PER_QUARTER))
        : start;
  }

  private int steps() {
    return this == QUARTER ? MONTHS_PER_QUARTER : 1;
  }

  private DateTimeField field(String zone) {
    DateTimeFieldType type =
        switch (this) {
          case MILLISECOND -> DateTimeFieldType.millisOfSecond();
          case SECOND -> DateTimeFieldType.secondOfMinute();
          case MINUTE -> DateTimeFieldType.minuteOfHour();
          case HOUR -> DateTimeFieldType.hourOfDay();
          case DAY -> DateTimeFieldType.dayOfMonth();
          case WEEK -> DateTimeFieldType.weekOfWeekyear();
          case MONTH, QUARTER -> DateTimeFieldType.monthOfYear();
          case YEAR -> DateTimeFieldType.year();
        };
    return type.getField(ISOChronology.getInstance(TimeZones.named(zone)));
  }
}
