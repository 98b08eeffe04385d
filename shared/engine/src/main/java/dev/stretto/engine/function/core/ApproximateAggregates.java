package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type.Kind;
import java.util.Arrays;
import java.util.List;

/** Aggregates that Presto estimates. These are exact, which is within any error bound. */
final class ApproximateAggregates extends Chapter {
  ApproximateAggregates() {
    super("Approximate aggregate");
    aggregate("approx_distinct(T) -> bigint", "@count(DISTINCT $0)");
    aggregate(
        "approx_distinct(T, double) -> bigint",
        "CASE WHEN NOT @bool_and($1 BETWEEN 0.0040625e0 AND 0.26e0) THEN "
            + fail(
                ErrorCode.INVALID_FUNCTION_ARGUMENT,
                "Max standard error must be in [0.0040625, 0.26]")
            + " ELSE @count(DISTINCT $0) END");
    for (String accuracy : List.of("", ", double")) {
      for (String weight : List.of("", "bigint, ")) {
        String start = "approx_percentile(T:bigint|floating, " + weight;
        aggregate(
            start + "double" + accuracy + ") -> T", call -> percentiles(call, !weight.isEmpty()));
        aggregate(
            start + "array(double)" + accuracy + ") -> array(T)",
            call -> percentiles(call, !weight.isEmpty()));
      }
    }
    java(
        "java_weighted_position(varchar, double) -> bigint",
        a -> weightedPosition(a.text(0), a.number(1)));
  }

  private static String percentiles(Invocation call, boolean weighted) {
    int wanted = weighted ? 2 : 1;
    String values =
        weighted
            ? "list_sort(list_filter(@list({'v': $0, 'w': $1}), lambda #x: #x.v IS NOT NULL AND #x.w IS NOT NULL))"
            : "list_sort(list_filter(@list($0), lambda #x: #x IS NOT NULL))";
    return call.let(
        "{'values': " + values + ", 'wanted': @any_value($" + wanted + ")}",
        group -> {
          String sorted = group + ".values";
          String picked =
              call.type(wanted).is(Kind.ARRAY)
                  ? "list_transform("
                      + group
                      + ".wanted, lambda #p: "
                      + pick(sorted, "#p", weighted)
                      + ")"
                  : pick(sorted, group + ".wanted", weighted);
          return "CASE WHEN len(" + sorted + ") > 0 THEN " + picked + " END";
        });
  }

  private static String pick(String sorted, String fraction, boolean weighted) {
    String value =
        weighted
            ? "%1$s[java_weighted_position(list_aggr(list_transform(%1$s, lambda #e: #e.w), 'string_agg', ','), %2$s)].v"
            : "%1$s[least(len(%1$s), CAST(floor(%2$s * len(%1$s)) AS BIGINT) + 1)]";
    return "CASE WHEN %s BETWEEN 0 AND 1 THEN %s ELSE %s END"
        .formatted(
            fraction,
            value.formatted(sorted, fraction),
            fail(ErrorCode.INVALID_FUNCTION_ARGUMENT, "Percentile must be between 0 and 1"));
  }

  /** The first position, from one, at which the running weight passes the fraction of the total. */
  private static int weightedPosition(String list, double fraction) {
    long[] weights = Arrays.stream(list.split(",")).mapToLong(Long::parseLong).toArray();
    if (Arrays.stream(weights).anyMatch(weight -> weight <= 0)) {
      throw new StrettoException(
          ErrorCode.INVALID_FUNCTION_ARGUMENT, "percentile weight must be > 0");
    }
    double remaining = fraction * Arrays.stream(weights).asDoubleStream().sum();
    int position = 0;
    while (position < weights.length && remaining >= 0) {
      remaining -= weights[position++];
    }
    return position;
  }
}
