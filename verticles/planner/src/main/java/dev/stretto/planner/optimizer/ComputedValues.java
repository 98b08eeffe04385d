package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How many different values the functions that people group by can give. */
final class ComputedValues {
  private static final double MILLIS_PER_DAY = 86_400_000;

  private static final Map<String, Integer> CYCLES =
      Map.of(
          "quarter", 4,
          "month", 12,
          "week", 53,
          "day", 31,
          "day_of_month", 31,
          "day_of_week", 7,
          "day_of_year", 366,
          "hour", 24,
          "minute", 60);

  private static final Map<String, Double> DAYS_IN_UNIT =
      Map.of("year", 365.0, "quarter", 91.0, "month", 30.0, "week", 7.0, "day", 1.0, "hour", 0.04);

  private ComputedValues() {}

  /** Infinite or NaN if nothing is known. */
  static double most(Call call, RelationEstimate input) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case "year" -> periods("year", arguments.get(0), input);
      case "date_trunc" ->
          arguments.get(0) instanceof Literal unit && unit.text() != null
              ? periods(unit.text().toLowerCase(Locale.ROOT), arguments.get(1), input)
              : Double.NaN;
      case Operators.MODULUS ->
          call.type().isIntegral() && arguments.get(1) instanceof Literal divisor
              ? Math.abs(ColumnEstimate.position(divisor))
              : Double.NaN;
      default -> CYCLES.containsKey(call.function()) ? CYCLES.get(call.function()) : Double.NaN;
    };
  }

  private static double periods(String unit, Expr moment, RelationEstimate input) {
    ColumnEstimate column = input.column(moment);
    double days =
        (column.high() - column.low()) / (moment.type().is(Type.Kind.DATE) ? 1 : MILLIS_PER_DAY);
    return 1 + days / DAYS_IN_UNIT.getOrDefault(unit, Double.NaN);
  }
}
