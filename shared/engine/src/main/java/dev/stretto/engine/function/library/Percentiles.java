package dev.stretto.engine.function.library;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.Declaration;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.WeightedValues;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Aggregates that describe a distribution. Their steps pass it on as points: rows of a value and a
 * weight.
 */
final class Percentiles extends LibraryChapter {
  /** The greatest share of a task's values for which one point may stand. */
  private static final double RESOLUTION = 2e-5;

  private static final String SORTED =
      "list_sort(list_filter(@list($0), lambda #x: #x IS NOT NULL))";
  private static final String POINTS =
      "list_filter(@list(struct_pack(f0 := $0, f1 := $1)), lambda #x: #x.f0 IS NOT NULL AND #x.f1 IS NOT NULL)";

  Percentiles() {
    super(DistinctEstimates.TITLE);
    for (String accuracy : List.of("", ", double")) {
      for (String weight : List.of("", "bigint, ")) {
        String start = "approx_percentile(T:bigint|floating, " + weight;
        int wanted = weight.isEmpty() ? 1 : 2;
        for (String end : List.of("double%s) -> T", "array(double)%s) -> array(T)")) {
          aggregate(start + end.formatted(accuracy), call -> whole(call, wanted))
              .splitting(steps -> split(steps, wanted));
        }
      }
    }
    points();
    histograms();
  }

  private void points() {
    aggregate("$points(T, W) -> array(row(T, W))", POINTS);
    aggregate("$thinned_points(T, double) -> array(row(T, bigint))", Percentiles::thinned);
    scalar(
        "$with_accuracy(T, double) -> T",
        call ->
            unless(
                call,
                "NOT ($1 > 0 AND $1 < 1)",
                "Percentile accuracy must be strictly between 0 and 1",
                "$0"));
    Declaration.Body ofPoints =
        call -> pickAll(call, "list_sort($0)", "$1", Percentiles::pickWeighted);
    scalar("$percentile(array(row(T, bigint)), double) -> T", ofPoints);
    scalar("$percentile(array(row(T, bigint)), array(double)) -> array(T)", ofPoints);
    helper(
        "java_weighted_position(varchar, double) -> bigint",
        a -> WeightedValues.position(a.text(0), a.number(1)));
  }

  private void histograms() {
    for (String weight : List.of("", ", double")) {
      aggregate(
              "numeric_histogram(bigint, T:floating" + weight + ") -> map(T, T)",
              call ->
                  call.let(
                      POINTS.replace("$1", call.size() == 3 ? "$2" : "1e0").replace("$0", "$1"),
                      points -> histogram(call, points, "@any_value($0)")))
          .splitting(
              steps ->
                  FunctionTable.call(
                      "$numeric_histogram",
                      steps.concatenate(
                          steps.partial(
                              "$points",
                              steps.argument(1),
                              steps.size() == 3
                                  ? steps.argument(2)
                                  : new Literal(Type.DOUBLE, "1"))),
                      steps.of("arbitrary", steps.argument(0))));
    }
    scalar(
        "$numeric_histogram(array(row(T, double)), bigint) -> map(T, T)",
        call -> histogram(call, "$0", "$1"));
    helper(
        "java_numeric_histogram(varchar, bigint) -> varchar",
        a -> WeightedValues.histogram(a.text(0), a.bigint(1)));
  }

  private static String histogram(Invocation call, String points, String buckets) {
    String text =
        joined(
            new ListSql(call)
                .transform(
                    points, point -> "CAST(%1$s.f0 AS DOUBLE) || ',' || %1$s.f1".formatted(point)));
    return call.let(
        "CAST("
            + strings("java_numeric_histogram(" + text + ", " + buckets + ")")
            + " AS DOUBLE[])",
        all -> "map(" + ListSql.alternate(all, 1) + ", " + ListSql.alternate(all, 2) + ")");
  }

  private static String whole(Invocation call, int position) {
    String wanted = "@any_value(" + call.print(wanted(call::argument, call.size(), position)) + ")";
    return position == 1
        ? pickAll(call, SORTED, wanted, Percentiles::pickPlain)
        : pickAll(call, "list_sort(" + POINTS + ")", wanted, Percentiles::pickWeighted);
  }

  private static Expr split(AggregateSteps steps, int position) {
    Expr accuracy = steps.size() == 3 ? steps.argument(2) : new Literal(Type.DOUBLE, "1");
    Expr points =
        position == 1
            ? steps.partial("$thinned_points", steps.argument(0), accuracy)
            : steps.partial("$points", steps.argument(0), steps.argument(1));
    return FunctionTable.call(
        "$percentile",
        steps.concatenate(points),
        steps.of("arbitrary", wanted(steps::argument, steps.size(), position)));
  }

  private static Expr wanted(IntFunction<Expr> argument, int arguments, int position) {
    return position == arguments - 1
        ? argument.apply(position)
        : FunctionTable.call(
            "$with_accuracy", argument.apply(position), argument.apply(position + 1));
  }

  /** Each point ends a run of values. The least value has a point to itself. */
  private static String thinned(Invocation call) {
    return call.let(
        "{'v': " + SORTED + ", 'share': least(@any_value($1), " + RESOLUTION + ")}",
        group ->
            call.let(
                "greatest(1, CAST(floor(len(%1$s.v) * %1$s.share) AS BIGINT))".formatted(group),
                step ->
                    ("list_transform(range(1, len(%1$s.v) + CASE WHEN len(%1$s.v) > 0 THEN %2$s ELSE 0 END, %2$s), lambda #i:"
                            + " row(%1$s.v[least(#i, len(%1$s.v))], least(#i, len(%1$s.v)) - greatest(#i - %2$s, 0)))")
                        .formatted(group, step)));
  }

  /**
   * @param pick takes the sorted list and one fraction
   */
  private static String pickAll(
      Invocation call, String sorted, String wanted, BinaryOperator<String> pick) {
    return call.let(
        "{'sorted': " + sorted + ", 'wanted': " + wanted + "}",
        group -> {
          UnaryOperator<String> one =
              fraction ->
                  choose(
                      fraction + " BETWEEN 0 AND 1",
                      pick.apply(group + ".sorted", fraction),
                      invalid("Percentile must be between 0 and 1"));
          String picked =
              call.resultType().is(Type.Kind.ARRAY)
                  ? new ListSql(call).transform(group + ".wanted", one)
                  : one.apply(group + ".wanted");
          return "CASE WHEN len(%1$s.sorted) > 0 AND %1$s.wanted IS NOT NULL THEN %2$s END"
              .formatted(group, picked);
        });
  }

  private static String pickPlain(String sorted, String fraction) {
    return "%1$s[least(len(%1$s), CAST(floor(%2$s * len(%1$s)) AS BIGINT) + 1)]"
        .formatted(sorted, fraction);
  }

  private static String pickWeighted(String points, String fraction) {
    String weights = "list_transform(" + points + ", lambda #e: #e.f1)";
    return choose(
        "list_bool_and(list_transform(" + points + ", lambda #e: #e.f1 = 1))",
        pickPlain(points, fraction) + ".f0",
        "%s[java_weighted_position(%s, %s)].f0".formatted(points, joined(weights), fraction));
  }
}
