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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Variances, correlations and regressions. They are built from covariances, since DuckDB's other
 * functions raise an error for a term that is not finite. They split by merging co-moments.
 */
final class StatisticalAggregates extends Chapter {
  static final String TITLE = "Statistical aggregate";

  private static final String FINITE = "CASE WHEN isfinite(%1$s) THEN %1$s END";

  /** The covariance of two arguments, over the rows in which no argument is NULL. */
  private interface Covariances {
    Expr of(int first, int second, int lostDegrees);
  }

  StatisticalAggregates() {
    super(TITLE);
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
    for (String name : List.of("corr", "regr_slope")) {
      aggregate("$whole_" + name + pair, FINITE.formatted("@" + name + "($0, $1)"));
    }
    regressions(pair);
    geometricMean("(bigint) -> double");
    geometricMean("(T:floating) -> T");
    entropy();
    scalar("$finite(double) -> double", FINITE.formatted("$0")).neverFails();
    aggregate(
        "$moments(double, double) -> row(bigint, double, double, double)",
        "row(@regr_count($0, $1), @regr_avgy($0, $1), @regr_avgx($0, $1), @covar_pop($0, $1))");
    // An average of equal values may miss them by a bit, which would pass for variance.
    aggregate(
        "$own_moments(double) -> row(bigint, double, double, double)",
        "row(@count($0), %1$s, %1$s, @covar_pop($0, $0))"
            .formatted("CASE WHEN @covar_pop($0, $0) = 0 THEN @any_value($0) ELSE @avg($0) END"));
    aggregate("$merge_moments(T, bigint) -> double", StatisticalAggregates::mergeMoments);
  }

  private void regressions(String pair) {
    Map<String, Function<AggregateSteps, Expr>> splits = new LinkedHashMap<>();
    splits.put(
        "intercept",
        s ->
            FunctionTable.call(
                Operators.SUBTRACT,
                mean(s, 0),
                product(mean(s, 1), ratio(covariance(s, 0, 1, 0), covariance(s, 1, 1, 0)))));
    splits.put(
        "r2",
        s ->
            FunctionTable.call(
                "$determination",
                covariance(s, 0, 1, 0),
                covariance(s, 1, 1, 0),
                covariance(s, 0, 0, 0)));
    splits.put("avgx", s -> mean(s, 1));
    splits.put("avgy", s -> mean(s, 0));
    splits.put("sxx", s -> product(covariance(s, 1, 1, 0), pairs(s)));
    splits.put("sxy", s -> product(covariance(s, 0, 1, 0), pairs(s)));
    splits.put("syy", s -> product(covariance(s, 0, 0, 0), pairs(s)));
    splits.forEach(
        (name, split) ->
            aggregate("regr_" + name + pair, FINITE.formatted("@regr_" + name + "($0, $1)"))
                .splitting(
                    steps ->
                        Exprs.cast(
                            FunctionTable.call("$finite", split.apply(steps)),
                            steps.resultType())));
    aggregate("regr_count" + pair, "nullif(@regr_count($0, $1), 0)")
        .splitting(steps -> steps.merge("sum", steps.partial()));
    scalar(
            "$determination(double, double, double) -> double",
            "CASE WHEN $1 = 0 THEN NULL WHEN $2 = 0 THEN 1 ELSE $0 * $0 / ($1 * $2) END")
        .neverFails();
  }

  private static Expr mean(AggregateSteps steps, int position) {
    return steps.of("avg", Exprs.cast(paired(steps::argument, 2, position, position), Type.DOUBLE));
  }

  private static Expr pairs(AggregateSteps steps) {
    return steps.of("count", paired(steps::argument, 2, 0, 0));
  }

  private static Expr product(Expr left, Expr right) {
    return FunctionTable.call(Operators.MULTIPLY, left, right);
  }

  private void geometricMean(String signature) {
    aggregate(
            "geometric_mean" + signature,
            call -> "exp(@avg(" + call.print(FunctionTable.call("ln", call.value(0))) + "))")
        .splitting(
            steps ->
                Exprs.cast(
                    FunctionTable.call(
                        "exp", steps.of("avg", FunctionTable.call("ln", steps.argument(0)))),
                    steps.resultType()));
  }

  private void entropy() {
    String term =
        "CASE WHEN $0 < 0 THEN "
            + fail(
                ErrorCode.INVALID_FUNCTION_ARGUMENT, "Entropy count argument must be non-negative")
            + " ELSE $0 * log2(greatest($0, 1)) END";
    String formula = "CASE WHEN %1$s > 0 THEN greatest(log2(%1$s) - %2$s / %1$s, 0) ELSE 0 END";
    scalar("$entropy_term(bigint) -> double", term);
    scalar("$entropy(double, double) -> double", formula.formatted("$0", "$1")).neverFails();
    aggregate("entropy(bigint) -> double", formula.formatted("@sum($0)", "@sum(" + term + ")"))
        .splitting(
            steps ->
                FunctionTable.call(
                    "$entropy",
                    steps.of("sum", Exprs.cast(steps.argument(0), Type.DOUBLE)),
                    steps.of("sum", FunctionTable.call("$entropy_term", steps.argument(0)))));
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
    Expr other = paired(steps::argument, steps.size(), first, second);
    Expr moments =
        first == second
            ? steps.partial("$own_moments", other)
            : steps.partial("$moments", steps.argument(first), other);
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

  static String sum(String list, String term) {
    return "list_sum(list_transform(" + list + ", lambda #x: " + term + "))";
  }
}
