package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Distributions;
import dev.stretto.engine.function.library.eval.Numbers;
import java.util.List;
import java.util.function.UnaryOperator;

/** Histogram buckets, distances and probability distributions. */
final class StatisticalFunctions extends LibraryChapter {
  StatisticalFunctions() {
    super("Math");
    distributions();
    computed(
        "width_bucket(double, double, double, bigint) -> bigint",
        a -> Numbers.widthBucket(a.number(0), a.number(1), a.number(2), a.bigint(3)));
    scalar("width_bucket(double, array(double)) -> bigint", StatisticalFunctions::bucketAmongBins);
    computed(
        "wilson_interval_lower(bigint, bigint, double) -> double",
        a -> Numbers.wilsonBound(a.bigint(0), a.bigint(1), a.number(2), -1));
    computed(
        "wilson_interval_upper(bigint, bigint, double) -> double",
        a -> Numbers.wilsonBound(a.bigint(0), a.bigint(1), a.number(2), 1));
    computed(
        "great_circle_distance(double, double, double, double) -> double",
        a -> Numbers.greatCircleDistance(a.number(0), a.number(1), a.number(2), a.number(3)));
    scalar(
        "cosine_similarity(map(varchar, double), map(varchar, double)) -> double",
        StatisticalFunctions::cosineSimilarity);
  }

  private void distributions() {
    for (String name : List.of("beta", "cauchy", "f", "gamma", "laplace", "normal", "weibull")) {
      computed(
          name + "_cdf(double, double, double) -> double",
          a -> Distributions.cdf(name, a.number(0), a.number(1), a.number(2)));
      computed(
          "inverse_" + name + "_cdf(double, double, double) -> double",
          a -> Distributions.inverseCdf(name, a.number(0), a.number(1), a.number(2)));
    }
    computed(
        "chi_squared_cdf(double, double) -> double",
        a -> Distributions.cdf("chi_squared", a.number(0), 0, a.number(1)));
    computed(
        "inverse_chi_squared_cdf(double, double) -> double",
        a -> Distributions.inverseCdf("chi_squared", a.number(0), 0, a.number(1)));
    computed(
        "binomial_cdf(integer, double, integer) -> double",
        a -> Distributions.binomialCdf(a.bigint(0), a.number(1), a.bigint(2)));
    computed(
        "inverse_binomial_cdf(integer, double, double) -> integer",
        a -> Distributions.inverseBinomialCdf(a.bigint(0), a.number(1), a.number(2)));
    computed(
        "poisson_cdf(double, integer) -> double",
        a -> Distributions.poissonCdf(a.number(0), a.bigint(1)));
    computed(
        "inverse_poisson_cdf(double, double) -> integer",
        a -> Distributions.inversePoissonCdf(a.number(0), a.number(1)));
  }

  private static String bucketAmongBins(Invocation call) {
    ListSql lists = new ListSql(call);
    String finiteBins = lists.filter("$1", bin -> "isfinite(" + bin + ")");
    return unless(
        call,
        "isnan($0) OR len($1) = 0 OR list_sort(" + finiteBins + ") <> $1",
        "Bins must be finite, in ascending order and at least one, and the operand not NaN",
        strict(call, "len(" + lists.filter("$1", bin -> bin + " <= $0") + ")"));
  }

  private static String cosineSimilarity(Invocation call) {
    ListSql lists = new ListSql(call);
    String products = lists.transform("map_entries($0)", e -> e + ".value * $1[" + e + ".key]");
    UnaryOperator<String> norm =
        map ->
            "sqrt(coalesce(list_sum(%s), 0))"
                .formatted(lists.transform("map_values(" + map + ")", v -> v + " * " + v));
    return "CASE WHEN NOT (%s OR %s) THEN coalesce(list_sum(%s), 0) / (%s * %s) END"
        .formatted(
            ListSql.hasNull("map_values($0)"),
            ListSql.hasNull("map_values($1)"),
            products,
            norm.apply("$0"),
            norm.apply("$1"));
  }
}
