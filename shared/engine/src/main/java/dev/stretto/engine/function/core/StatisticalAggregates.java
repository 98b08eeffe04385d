package dev.stretto.engine.function.core;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Variances, correlations and regressions. They are built from covariances, since DuckDB's other
 * functions raise an error for a term that is not finite. They split by merging co-moments.
 */
final class StatisticalAggregates extends Chapter {
  private static final String FINITE = "CASE WHEN isfinite(%1$s) THEN %1$s END";

  /** The covariance of two arguments, over the rows in which no argument is NULL. */
  private interface Covariances {
    Expr of(int first, int second, int lostDegrees);
  }

  StatisticalAggregates() {
    super("Statistical aggregate");
    String single = "(T:bigint|double) -> double";
    String pair = "(T:floating, T) -> T";
    derive("variance|var_samp" + single, c -> c.of(0, 0, 1));
    derive("var_pop" + single, c -> c.of(0, 0, 0));
    derive("stddev|stddev_samp" + single, c -> root(c.of(0, 0, 1)));
    derive("stddev_pop" + single, c -> root(c.of(0, 0, 0)));
    derive("covar_samp" + pair, c -> c.of(0, 1, 1));
    derive("covar_pop" + pair, c -> c.of(0, 1, 0));
    derive(
        "corr" + pair, c -> ratio(ratio(c.of(0, 1, 0), root(c.of(0, 0, 0))), root(c.of(1, 1, 0))));
    derive("regr_slope" + pair, c -> ratio(c.of(0, 1, 0), c.of(1, 1, 0)));
    for (String name : List.of("intercept", "r2", "avgx", "avgy", "sxx", "sxy", "syy")) {
      aggregate("regr_" + name + pair, FINITE.formatted("@regr_" + name + "($0, $1)"));
    }
    aggregate("regr_count" + pair, "nullif(@regr_count($0, $1), 0)");
    aggregate("skewness" + single, call -> shape(call, 3, "sqrt(%1$s) * %3$s / pow(%2$s, 1.5e0)"));
    aggregate(
        "kurtosis" + single,
        call ->
            shape(
                call,
                4,
                "(%1$s - 1) / ((%1$s - 2) * (%1$s - 3)) * ((%1$s + 1) * %1$s * %3$s / pow(%2$s, 2) - 3 * (%1$s - 1))"));
    aggregate("geometric_mean(bigint) -> double", StatisticalAggregates::geometricMean);
    aggregate("geometric_mean(T:floating) -> T", StatisticalAggregates::geometricMean);
    aggregate(
        "entropy(bigint) -> double",
        "CASE WHEN @min($0) < 0 THEN "
            + fail(
                ErrorCode.INVALID_FUNCTION_ARGUMENT, "Entropy count argument must be non-negative")
            + " WHEN @sum($0) > 0 THEN greatest(log2(@sum($0)) - @sum($0 * log2(greatest($0, 1))) / @sum($0), 0) ELSE 0 END");
    scalar("$finite(double) -> double", FINITE.formatted("$0")).neverFails();
    aggregate(
        "$moments(double, double) -> row(bigint, double, double, double)",
        "row(@regr_count($0, $1), @regr_avgy($0, $1), @regr_avgx($0, $1), @covar_pop($0, $1))");
    aggregate("$merge_moments(T, bigint) -> double", StatisticalAggregates::mergeMoments);
  }

  /** Declares both the whole aggregate and its steps from one formula. */
  private void derive(String header, Function<Covariances, Expr> formula) {
    aggregate(
            header,
            call ->
                call.print(
                    formula.apply((first, second, lost) -> covariance(call, first, second, lost))))
        .splitting(
            steps ->
                Exprs.cast(
                    formula.apply((first, second, lost) -> covariance(steps, first, second, lost)),
                    steps.resultType()));
  }

  private static Expr root(Expr value) {
    return FunctionTable.call("sqrt", value);
  }

  private static Expr ratio(Expr dividend, Expr divisor) {
    return FunctionTable.call("$finite", FunctionTable.call(Operators.DIVIDE, dividend, divisor));
  }

  private static Expr covariance(Invocation call, int first, int second, int lostDegrees) {
    String other = call.print(paired(call::argument, call.size(), first, second));
    return call.value(
        "@covar_" + (lostDegrees == 0 ? "pop" : "samp") + "($" + first + ", " + other + ")",
        Type.DOUBLE);
  }

  private static Expr covariance(AggregateSteps steps, int first, int second, int lostDegrees) {
    Expr moments =
        steps.partial(
            "$moments",
            steps.argument(first),
            paired(steps::argument, steps.size(), first, second));
    return steps.merge(
        "$merge_moments", moments, new Literal(Type.BIGINT, Integer.toString(lostDegrees)));
  }

  /** The second operand, made NULL where an argument that is neither operand is. */
  private static Expr paired(IntFunction<Expr> argument, int arguments, int first, int second) {
    Expr value = argument.apply(second);
    if (arguments == 1 || first != second) {
      return value;
    }
    Expr missing = Exprs.predicate(Operators.IS_NULL, argument.apply(1 - second));
    return new Call(
        Operators.CASE, List.of(missing, new Literal(value.type(), null), value), value.type());
  }

  /** Measures the parts' means from the first of them, so that no large squares cancel. */
  private static String mergeMoments(Invocation call) {
    return call.let(
        "list_filter(@list($0), lambda #m: #m.f0 > 0)",
        parts -> {
          UnaryOperator<String> sum = term -> sum(parts, "#x.f0 * (" + term + ")");
          String y = "(#x.f1 - " + parts + "[1].f1)";
          String x = "(#x.f2 - " + parts + "[1].f2)";
          return "(%s - %s * %s / %s) / nullif(%4$s - $1, 0)"
              .formatted(
                  sum.apply("#x.f3 + " + y + " * " + x),
                  sum.apply(y),
                  sum.apply(x),
                  sum.apply("1"));
        });
  }

  /**
   * Takes two passes, since DuckDB's sums of powers lose all accuracy far from zero.
   *
   * @param formula of the count, and the sums of the deviations' squares and of their higher powers
   */
  private static String shape(Invocation call, int power, String formula) {
    return call.let(
        "list_filter(@list(CAST($0 AS DOUBLE)), lambda #x: #x IS NOT NULL)",
        values ->
            call.let(
                "list_avg(" + values + ")",
                mean ->
                    "CASE WHEN len("
                        + values
                        + ") >= "
                        + power
                        + " THEN "
                        + formula.formatted(
                            "CAST(len(" + values + ") AS DOUBLE)",
                            sum(values, "pow(#x - " + mean + ", 2)"),
                            sum(values, "pow(#x - " + mean + ", " + power + ")"))
                        + " END"));
  }

  private static String sum(String list, String term) {
    return "list_sum(list_transform(" + list + ", lambda #x: " + term + "))";
  }

  private static String geometricMean(Invocation call) {
    return "exp(@avg(" + call.call("ln", call.value("CAST($0 AS DOUBLE)", Type.DOUBLE)) + "))";
  }
}
