package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.type.Type;
import java.util.Collections;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Skewness and kurtosis, from a shape: a row of the count, the mean, and the sums of the
 * deviations' second, third and fourth powers. They take two passes, since DuckDB's sums of powers
 * lose all accuracy far from zero.
 */
final class ShapeAggregates extends Chapter {
  private static final String SHAPE = "row(double, double, double, double, double)";
  private static final Type SHAPE_TYPE =
      Type.row(Collections.nCopies(5, new Type.Field(null, Type.DOUBLE)));

  ShapeAggregates() {
    super(StatisticalAggregates.TITLE);
    aggregate("$shape(double) -> " + SHAPE, ShapeAggregates::ofValues);
    aggregate(
        "$merge_shapes(T) -> T",
        call ->
            merge(
                call,
                "list_filter(@list($0), lambda #s: #s.f0 > 0)",
                "%s.f1",
                "#x.f0",
                "#x.f2",
                "#x.f3",
                "#x.f4"));
    declare("skewness", "CASE WHEN %1$s >= 3 THEN sqrt(%1$s) * $0.f3 / pow($0.f2, 1.5e0) END");
    declare(
        "kurtosis",
        "CASE WHEN %1$s >= 4 THEN (%1$s - 1) / ((%1$s - 2) * (%1$s - 3)) * ((%1$s + 1) * %1$s * $0.f4 / pow($0.f2, 2) - 3 * (%1$s - 1)) END");
  }

  /**
   * @param formula of the shape, given its count
   */
  private void declare(String name, String formula) {
    String ofShape = "$" + name;
    scalar(ofShape + "(T) -> double", formula.formatted("$0.f0")).neverFails();
    aggregate(
            name + "(T:bigint|double) -> double",
            call ->
                call.call(
                    ofShape, call.value(SqlText.cast(ofValues(call), SHAPE_TYPE), SHAPE_TYPE)))
        .splitting(
            steps ->
                FunctionTable.call(
                    ofShape,
                    steps.merge("$merge_shapes", steps.partial("$shape", steps.argument(0)))));
  }

  private static String ofValues(Invocation call) {
    return merge(
        call,
        "list_filter(@list(CAST($0 AS DOUBLE)), lambda #v: #v IS NOT NULL)",
        "%s",
        "1",
        "0",
        "0",
        "0");
  }

  /**
   * The shape of a list of parts. The last four parameters read the part {@code #x}.
   *
   * @param mean a format that takes a part
   */
  private static String merge(
      Invocation call,
      String list,
      String mean,
      String count,
      String squares,
      String cubes,
      String fourths) {
    return call.let(
        list,
        parts -> {
          UnaryOperator<String> sum = term -> StatisticalAggregates.sum(parts, term);
          String first = mean.formatted(parts + "[1]");
          String own = mean.formatted("#x");
          return call.let(
              "%s + %s / %s"
                  .formatted(
                      first,
                      sum.apply("%s * (%s - %s)".formatted(count, own, first)),
                      sum.apply(count)),
              center ->
                  Stream.of(
                          "%2$s + %1$s * pow(%5$s, 2)",
                          "%3$s + %5$s * (3 * %2$s + %1$s * pow(%5$s, 2))",
                          "%4$s + %5$s * (4 * %3$s + %5$s * (6 * %2$s + %1$s * pow(%5$s, 2)))")
                      .map(
                          term ->
                              sum.apply(
                                  term.formatted(
                                      count,
                                      squares,
                                      cubes,
                                      fourths,
                                      "(" + own + " - " + center + ")")))
                      .collect(
                          Collectors.joining(
                              ", ", "row(" + sum.apply(count) + ", " + center + ", ", ")")));
        });
  }
}
