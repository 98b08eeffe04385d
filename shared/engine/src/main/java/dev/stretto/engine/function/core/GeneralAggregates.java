package dev.stretto.engine.function.core;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Declaration;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type.Kind;
import java.util.List;

/** Counts, extremes and logical aggregates. */
final class GeneralAggregates extends Chapter {
  private static final int MAX_EXTREMES = 10_000;

  GeneralAggregates() {
    super("Aggregate");
    Declaration.Splitter counting = steps -> steps.merge("$total", steps.partial());
    aggregate("count() -> bigint", "@count()").exact().splitting(counting);
    aggregate("count(T) -> bigint", "@count($0)").exact().splitting(counting);
    aggregate("count_if(boolean) -> bigint", "@count(CASE WHEN $0 THEN 1 END)")
        .exact()
        .splitting(counting);
    aggregate("$total(bigint) -> bigint", "coalesce(@sum($0), 0)").splitting(counting);
    aggregate("bool_and|every(boolean) -> boolean", "@bool_and($0)")
        .splitting(AggregateSteps::twice);
    aggregate("bool_or(boolean) -> boolean", "@bool_or($0)").splitting(AggregateSteps::twice);
    for (String operator : List.of("and", "or", "xor")) {
      aggregate("bitwise_" + operator + "_agg(bigint) -> bigint", "@bit_" + operator + "($0)")
          .splitting(AggregateSteps::twice);
    }
    aggregate("arbitrary|any_value(T) -> T", "@any_value($0)")
        .orderSensitive()
        .splitting(AggregateSteps::twice);
    aggregate("array_agg(T) -> array(T)", "@list($0)")
        .orderSensitive()
        .splitting(steps -> steps.concatenate(steps.partial()));
    aggregate(
            "$concatenate(array(T)) -> array(T)",
            "CASE WHEN @count($0) > 0 THEN flatten(@list($0)) END")
        .orderSensitive();
    aggregate(
        Operators.SINGLE_VALUE + "(T) -> T",
        "CASE WHEN @count() > 1 THEN "
            + fail(ErrorCode.SUBQUERY_MULTIPLE_ROWS, "Scalar sub-query has returned multiple rows")
            + " ELSE @first($0) END");
    for (String end : List.of("min", "max")) {
      extremes(end);
      severalExtremes(end);
    }
  }

  private void extremes(String end) {
    aggregate(end + "(T:orderable) -> T", call -> extreme(call, end))
        .splitting(AggregateSteps::twice);
    aggregate(end + "_by(V, K:orderable) -> V", call -> extremeBy(call, end))
        .orderSensitive()
        .splitting(
            steps ->
                steps.merge(end + "_by", steps.partial(), steps.partial(end, steps.argument(1))));
    // No value replaces a NaN that comes first.
    aggregate(
        "$ordered_" + end + "(T:floating) -> T",
        call ->
            "CASE WHEN isnan(@any_value($0)) THEN @any_value($0) ELSE "
                + extreme(call, end)
                + " END");
    aggregate(
        "$ordered_" + end + "_by(V, K:floating) -> V",
        call ->
            "CASE WHEN isnan(@any_value($1)) THEN (@any_value(CASE WHEN $1 IS NOT NULL THEN [$0] END))[1] ELSE "
                + extremeBy(call, end)
                + " END");
  }

  private static String extremeBy(Invocation call, String end) {
    return call.type(1).isFloating() && end.equals("max")
        ? "@arg_min_null($0, - $1)"
        : "@arg_" + end + "_null($0, " + ranking(call) + ")";
  }

  private void severalExtremes(String end) {
    aggregate(end + "(T:orderable, bigint) -> array(T)", call -> several(call, end, howMany(1)))
        .splitting(
            steps -> {
              Expr values = steps.partial();
              return mergeSeveral(steps, end, values, values);
            });
    aggregate(
            end + "_by(V, K:orderable, bigint) -> array(V)",
            call ->
                "list_transform(@arg_%s({'v': $0}, %s, %s), lambda #e: #e.v)"
                    .formatted(end, ranking(call), howMany(2)))
        .orderSensitive()
        .splitting(
            steps ->
                mergeSeveral(
                    steps,
                    end,
                    steps.partial(),
                    steps.partial(end, steps.argument(1), steps.argument(2))));
    scalar(
            "$" + end + "_of_pairs(array(row(V, K)), bigint) -> array(V)",
            call -> {
              Expr key =
                  NestedComparisons.sortable(call.value("#p.f1", call.type(0).element().value()));
              return "list_transform(list_grade_up(list_transform($0, lambda #p: %s), '%s')[1:$1], lambda #i: $0[#i].f0)"
                  .formatted(call.print(key), end.equals("min") ? "ASC" : "DESC");
            })
        .neverFails();
  }

  private static Expr mergeSeveral(AggregateSteps steps, String end, Expr values, Expr keys) {
    return FunctionTable.call(
        "$" + end + "_of_pairs",
        steps.concatenate(FunctionTable.call("zip", values, keys)),
        steps.of("arbitrary", steps.argument(steps.size() - 1)));
  }

  private static String several(Invocation call, String end, String count) {
    return needsSortKey(call)
        ? "@arg_%s($0, %s, %s)".formatted(end, sortable(call, 0), count)
        : "@" + end + "($0, " + count + ")";
  }

  /** Presto passes over NaN, which to DuckDB is the greatest number. */
  private static String extreme(Invocation call, String end) {
    if (!call.type(0).fields().isEmpty()) {
      return NestedComparisons.ranked(call, several(call, end, "2"), call.type(0)) + "[1]";
    }
    if (needsSortKey(call)) {
      return "@arg_" + end + "($0, " + sortable(call, 0) + ")";
    }
    return end.equals("max") && call.type(0).isFloating() ? "- @min(- $0)" : "@" + end + "($0)";
  }

  /** DuckDB would rank decimals as doubles. */
  private static String ranking(Invocation call) {
    return call.type(1).is(Kind.DECIMAL) && call.type(1).precision() > 15
        ? "CASE WHEN $1 IS NOT NULL THEN create_sort_key($1, 'ASC NULLS LAST') END"
        : sortable(call, 1);
  }

  private static boolean needsSortKey(Invocation call) {
    return NestedComparisons.needsSortKey(call.type(0));
  }

  private static String sortable(Invocation call, int position) {
    return call.print(NestedComparisons.sortable(call.value(position)));
  }

  private static String howMany(int position) {
    return "CASE WHEN $%d BETWEEN 1 AND %d THEN $%1$d ELSE %s END"
        .formatted(
            position,
            MAX_EXTREMES,
            fail(
                ErrorCode.INVALID_FUNCTION_ARGUMENT,
                "The number of values to keep must be between 1 and " + MAX_EXTREMES));
  }
}
