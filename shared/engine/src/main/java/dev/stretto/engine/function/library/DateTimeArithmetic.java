package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.CalendarUnit;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Optional;

/** Adds to, subtracts and truncates dates, times and intervals. Only zones need Java. */
final class DateTimeArithmetic extends LibraryChapter {
  private static final String MOMENT = "T:date|time|timetz|timestamp|timestamptz";
  private static final String INTERVAL = "T:interval_ds|interval_ym";
  private static final long DAY = CalendarUnit.DAY.millis();

  DateTimeArithmetic() {
    super(DateTimeFunctions.TITLE);
    scalar("date_add(varchar, bigint, " + MOMENT + ") -> T", DateTimeArithmetic::add);
    scalar("date_diff(varchar, " + MOMENT + ", T) -> bigint", DateTimeArithmetic::difference);
    scalar("date_trunc(varchar, " + MOMENT + ") -> T", DateTimeArithmetic::truncate);
    helper(
        "java_date_unit(varchar, varchar) -> varchar",
        a -> CalendarUnit.check(a.text(0), a.text(1)));
    helper(
        "java_date_add(varchar, bigint, bigint, bigint) -> bigint",
        a -> CalendarUnit.add(a.text(0), a.bigint(1), a.bigint(2), DateTimeFunctions.zone(a, 3)));
    helper(
        "java_date_diff(varchar, bigint, bigint, bigint) -> bigint",
        a ->
            CalendarUnit.difference(
                a.text(0), a.bigint(1), a.bigint(3), DateTimeFunctions.zone(a, 2)));
    helper(
        "java_date_trunc(varchar, bigint, bigint) -> bigint",
        a -> CalendarUnit.truncate(a.text(0), a.bigint(1), DateTimeFunctions.zone(a, 2)));
    momentOperators();
    intervalOperators();
  }

  private void momentOperators() {
    for (String interval : List.of("interval_ds", "interval_ym")) {
      scalar(
          Operators.ADD + "(" + MOMENT + ", " + interval + ") -> T", call -> shift(call, 0, "$1"));
      scalar(
          Operators.ADD + "(" + interval + ", " + MOMENT + ") -> T", call -> shift(call, 1, "$0"));
      scalar(
          Operators.SUBTRACT + "(" + MOMENT + ", " + interval + ") -> T",
          call -> shift(call, 0, "(- $1)"));
    }
    scalar(
            Operators.SUBTRACT + "(T:time|timetz|timestamp|timestamptz, T) -> interval_ds",
            call -> Moment.of(call, 0).millis() + " - " + Moment.of(call, 1).millis())
        .neverFails();
  }

  private void intervalOperators() {
    scalar(Operators.ADD + "(" + INTERVAL + ", T) -> T", "$0 + $1");
    scalar(Operators.SUBTRACT + "(" + INTERVAL + ", T) -> T", "$0 - $1");
    scalar(Operators.NEGATE + "(" + INTERVAL + ") -> T", "- $0");
    scalar(Operators.MULTIPLY + "(" + INTERVAL + ", bigint) -> T", "$0 * $1");
    scalar(Operators.MULTIPLY + "(bigint, " + INTERVAL + ") -> T", "$0 * $1");
    scalar(
        Operators.MULTIPLY + "(" + INTERVAL + ", double) -> T",
        call -> saturated(call, "($0 * $1)"));
    scalar(
        Operators.MULTIPLY + "(double, " + INTERVAL + ") -> T",
        call -> saturated(call, "($0 * $1)"));
    scalar(
        Operators.DIVIDE + "(" + INTERVAL + ", double) -> T", call -> saturated(call, "($0 / $1)"));
  }

  /**
   * As Java narrows a double. Presto's months pass through 64 bits, of which they keep the low 32.
   */
  private static String saturated(Invocation call, String units) {
    boolean months = call.resultType().is(Type.Kind.INTERVAL_YEAR_TO_MONTH);
    return "CASE WHEN isnan(%1$s) THEN 0 WHEN abs(%1$s) < 9223372036854775808e0 THEN CAST(trunc(%1$s) AS BIGINT) WHEN %1$s > 0 THEN %2$s WHEN %1$s < 0 THEN %3$s END"
        .formatted(
            units, months ? "-1" : Long.MAX_VALUE, months ? "0" : "-9223372036854775807 - 1");
  }

  /** Adds an interval, which is the other argument, to the date or time at this position. */
  private static String shift(Invocation call, int position, String amount) {
    Type.Kind kind = call.type(position).kind();
    if (call.type(1 - position).is(Type.Kind.INTERVAL_YEAR_TO_MONTH)) {
      return CalendarUnit.MONTH.appliesTo(kind)
          ? add(call, CalendarUnit.MONTH, amount, position)
          : strict(call, "$" + position);
    }
    return kind == Type.Kind.DATE
        ? unless(
            call,
            amount + " % " + DAY + " <> 0",
            "Cannot add hour, minutes or seconds to a date",
            add(call, CalendarUnit.DAY, "(" + amount + " // " + DAY + ")", position))
        : add(call, CalendarUnit.MILLISECOND, amount, position);
  }

  private static String add(Invocation call) {
    return unit(call, 2)
        .map(unit -> add(call, unit, "$1", 2))
        .orElseGet(() -> addInJava(call, checkedUnit(call), "$1", 2));
  }

  private static String add(Invocation call, CalendarUnit unit, String count, int position) {
    String value = "$" + position;
    if (!Moment.isSteady(call, position)) {
      Moment moment = Moment.of(call, position);
      return unit.appliesTo(Type.Kind.TIME)
          ? moment.at("(%s + %s * %d)".formatted(moment.millis(), count, unit.millis())).toResult()
          : addInJava(call, quoted(unit), count, position);
    }
    if (unit.months() > 0) {
      // With a plain +, DuckDB would reuse a sum with 30 days, an interval that it holds equal.
      return "add(%s, to_months(CAST(%s * %d AS INTEGER)))".formatted(value, count, unit.months());
    }
    return call.type(position).is(Type.Kind.DATE)
        ? "%s + CAST(%s * %d AS INTEGER)".formatted(value, count, unit.millis() / DAY)
        : "%s + to_microseconds(%s * %d)".formatted(value, count, unit.millis() * 1000);
  }

  private static String addInJava(Invocation call, String unit, String count, int position) {
    Moment moment = Moment.of(call, position);
    return moment
        .at("java_date_add(%s, %s, %s)".formatted(unit, count, moment.arguments()))
        .toResult();
  }

  private static String difference(Invocation call) {
    Moment from = Moment.of(call, 1);
    Moment to = Moment.of(call, 2);
    CalendarUnit unit = unit(call, 1).orElse(null);
    if (unit == null || !(Moment.isSteady(call, 1) || unit.appliesTo(Type.Kind.TIME))) {
      return "java_date_diff(%s, %s, %s)"
          .formatted(checkedUnit(call), from.arguments(), to.millis());
    }
    if (unit.months() > 0) {
      return "date_sub('month', $1, $2) // " + unit.months();
    }
    return call.type(1).is(Type.Kind.DATE)
        ? "($2 - $1)" + (unit == CalendarUnit.DAY ? "" : " // 7")
        : "(%s - %s) // %d".formatted(to.millis(), from.millis(), unit.millis());
  }

  private static String truncate(Invocation call) {
    Moment moment = Moment.of(call, 1);
    return unit(call, 1)
        .filter(unit -> call.type(1).is(Type.Kind.TIMESTAMP) || Moment.isSteady(call, 1))
        .map(unit -> "date_trunc(" + quoted(unit) + ", $1)")
        .orElseGet(
            () ->
                moment
                    .at("java_date_trunc(" + checkedUnit(call) + ", " + moment.arguments() + ")")
                    .toResult());
  }

  /** The unit, if it is a literal that applies to the argument at this position. */
  private static Optional<CalendarUnit> unit(Invocation call, int position) {
    return call.literal(0)
        .flatMap(CalendarUnit::named)
        .filter(unit -> unit.appliesTo(call.type(position).kind()));
  }

  private static String checkedUnit(Invocation call) {
    int last = call.size() - 1;
    return unit(call, last)
        .map(DateTimeArithmetic::quoted)
        .orElseGet(
            () -> "java_date_unit(%s, '%s')".formatted(strict(call, "$0"), call.type(last).kind()));
  }

  private static String quoted(CalendarUnit unit) {
    return SqlText.string(unit.name());
  }
}
