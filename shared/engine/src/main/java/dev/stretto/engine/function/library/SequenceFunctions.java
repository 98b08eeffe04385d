package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.CalendarUnit;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;

/** Arrays of evenly spaced numbers, dates and timestamps. */
final class SequenceFunctions extends LibraryChapter {
  private static final long DAY = CalendarUnit.DAY.millis();
  private static final String TOWARD_STOP = choose("$1 >= $0", "1", "-1");

  SequenceFunctions() {
    super("Array");
    scalar("sequence(bigint, bigint) -> array(bigint)", call -> numbers(call, TOWARD_STOP));
    scalar("sequence(bigint, bigint, bigint) -> array(bigint)", call -> numbers(call, "$2"));
    scalar("sequence(date, date) -> array(date)", call -> moments(call, "day", TOWARD_STOP));
    scalar(
        "sequence(date, date, interval_ds) -> array(date)",
        call ->
            unless(
                call,
                "$2 % " + DAY + " <> 0",
                "sequence step must be a day interval if start and end values are dates",
                moments(call, "day", "($2 // " + DAY + ")")));
    scalar(
        "sequence(timestamp, timestamp, interval_ds) -> array(timestamp)",
        call -> moments(call, "millisecond", "$2"));
    scalar(
        "sequence(T:date|timestamp, T, interval_ym) -> array(T)",
        call -> moments(call, "month", "$2"));
  }

  private static String numbers(Invocation call, String step) {
    return checked(
        call, "(CAST($1 AS HUGEINT) - $0)", step, "generate_series($0, $1, " + step + ")");
  }

  /** Each element is counted from the start, so that a short month does not shift later ones. */
  private static String moments(Invocation call, String unitName, String step) {
    Expr unit = new Expr.Literal(Type.VARCHAR, unitName);
    String span = call.call("date_diff", unit, call.value(0), call.value(1));
    String elements =
        new ListSql(call)
            .transform(
                "generate_series(0, " + span + ", " + step + ")",
                offset ->
                    call.call("date_add", unit, call.value(offset, Type.BIGINT), call.value(0)));
    return checked(call, span, step, elements);
  }

  private static String checked(Invocation call, String span, String step, String elements) {
    String limited =
        unless(
            call,
            span + " // " + step + " >= " + ArrayFunctions.MAX_ELEMENTS,
            "result of sequence function must not have more than 10000 entries",
            elements);
    return unless(
        call,
        "%1$s = 0 OR (%1$s > 0 AND $1 < $0) OR (%1$s < 0 AND $1 > $0)".formatted(step),
        "sequence step must not be zero, and must lead from the start toward the stop",
        limited);
  }
}
