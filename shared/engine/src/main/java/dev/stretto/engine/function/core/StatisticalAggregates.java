package dev.stretto.engine.function.core;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Declaration;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** Variances, correlations and regressions. Those that split do so by merging co-moments. */
final class StatisticalAggregates extends Chapter {
  private static final String FINITE = "CASE WHEN isfinite(%1$s) THEN %1$s END";

  StatisticalAggregates() {
    super("Statistical aggregate");
    spread("variance|var_samp", "var_samp", 1, false);
    spread("var_pop", "var_pop", 0, false);
    spread("stddev|stddev_samp", "stddev_samp", 1, true);
    spread("stddev_pop", "stddev_pop", 0, true);
    paired("covar_samp", "@covar_samp($0, $1)").splitting(steps -> covariance(steps, 1, 1));
    paired("covar_pop", "@covar_pop($0, $1)").splitting(steps -> covariance(steps, 1, 0));
    for (String name :
        List.of(
            "corr",
            "regr_slope",
            "regr_intercept",
            "regr_r2",
            "regr_avgx",
            "regr_avgy",
            "regr_sxx",
            "regr_sxy",
            "regr_syy")) {
      paired(name, FINITE.formatted("@" + name + "($0, $1)"));
    }
    paired("regr_count", "nullif(@regr_count($0, $1), 0)");
    aggregate(
        "skewness(T:bigint|double) -> double",
        "CASE WHEN @count($0) > 2 THEN coalesce(@skewness($0) * (@count($0) - 2) / sqrt(@count($0) * (@count($0) - 1e0)), CAST('NaN' AS DOUBLE)) END");
    aggregate(
        "kurtosis(T:bigint|double) -> double",
        "CASE WHEN @count($0) > 3 THEN coalesce(@kurtosis($0), CAST('NaN' AS DOUBLE)) END");
    aggregate("geometric_mean(bigint) -> double", StatisticalAggregates::geometricMean);
    aggregate("geometric_mean(T:floating) -> T", StatisticalAggregates::geometricMean);
    aggregate(
        "entropy(bigint) -> double",
        "CASE WHEN @min($0) < 0 THEN "
            + fail(
                ErrorCode.INVALID_FUNCTION_ARGUMENT, "Entropy count argument must be non-negative")
            + " WHEN @sum($0) > 0 THEN greatest(log2(@sum($0)) - @sum($0 * log2(greatest($0, 1))) / @sum($0), 0) ELSE 0 END");
    aggregate(
        "$moments(double, double) -> row(bigint, double, double, double)",
        "row(@regr_count($0, $1), @regr_avgy($0, $1), @regr_avgx($0, $1), @regr_sxy($0, $1))");
    aggregate("$merge_moments(T, bigint) -> double", StatisticalAggregates::mergeMoments);
  }

  private void spread(String names, String function, int lostDegrees, boolean root) {
    // DuckDB raises an error where a term is not finite, and Presto answers NaN.
    aggregate(
            names + "(T:bigint|double) -> double",
            call ->
                call.type(0).isIntegral()
                    ? "@" + function + "($0)"
                    : "@%s(CASE WHEN NOT isfinite($0) THEN 0 ELSE $0 END) + @sum($0 * 0)"
                        .formatted(function))
        .splitting(
            steps ->
                root
                    ? FunctionTable.call("sqrt", covariance(steps, 0, lostDegrees))
                    : covariance(steps, 0, lostDegrees));
  }

  private Declaration paired(String name, String template) {
    return aggregate(name + "(T:floating, T) -> T", template);
  }

  private static String geometricMean(Invocation call) {
    return "exp(@avg(" + call.call("ln", call.value("CAST($0 AS DOUBLE)", Type.DOUBLE)) + "))";
  }

  /** Of the first argument with another, or with itself. */
  private static Expr covariance(AggregateSteps steps, int other, int lostDegrees) {
    Expr moments = steps.partial("$moments", steps.argument(0), steps.argument(other));
    return Exprs.cast(
        steps.merge(
            "$merge_moments", moments, new Literal(Type.BIGINT, Integer.toString(lostDegrees))),
        steps.resultType());
  }

  /** Measures the parts' means from the first of them, so that no large squares cancel. */
  private static String mergeMoments(Invocation call) {
    return call.let(
        "list_filter(@list($0), lambda #m: #m.f0 > 0)",
        parts -> {
          UnaryOperator<String> sum =
              term -> "list_sum(list_transform(" + parts + ", lambda #m: " + term + "))";
          String y = " * (#m.f1 - " + parts + "[1].f1)";
          String x = " * (#m.f2 - " + parts + "[1].f2)";
          return "(%s - %s * %s / %s) / nullif(%4$s - $1, 0)"
              .formatted(
                  sum.apply("#m.f3 + #m.f0" + y + x),
                  sum.apply("#m.f0" + y),
                  sum.apply("#m.f0" + x),
                  sum.apply("#m.f0"));
        });
  }
}
