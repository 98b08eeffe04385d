package dev.stretto.engine.function.library;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;

/** Aggregates that build sets and maps. */
final class CollectionAggregates extends LibraryChapter {
  private static final String PRESENT = "list_filter(@list($0), lambda #x: #x IS NOT NULL)";
  private static final String PAIRS =
      "list_filter(@list(struct_pack(f0 := $0, f1 := $1)), lambda #e: #e.f0 IS NOT NULL)";
  private static final String ENTRIES =
      "list_transform(flatten(@list(map_entries($0))), lambda #e: struct_pack(f0 := #e.key, f1 := #e.value))";

  CollectionAggregates() {
    super("Collection aggregate");
    aggregate("set_agg(T) -> array(T)", "@list(DISTINCT $0)")
        .orderSensitive()
        .splitting(CollectionAggregates::unite);
    aggregate("$ordered_set_agg(T) -> array(T)", call -> distinct(call, "@list($0)"))
        .orderSensitive();
    aggregate("set_union(array(T)) -> array(T)", call -> distinct(call, "flatten(@list($0))"))
        .orderSensitive()
        .splitting(CollectionAggregates::unite);
    aggregate("histogram(K) -> map(K, bigint)", CollectionAggregates::histogram)
        .splitting(steps -> steps.merge("map_union_sum", steps.partial()));
    aggregate("$ordered_histogram(K) -> map(K, bigint)", CollectionAggregates::orderedHistogram);
    aggregate(
            "map_agg(K, V) -> map(K, V)",
            call ->
                call.let(
                    PAIRS,
                    pairs ->
                        "CASE WHEN len("
                            + pairs
                            + ") > 0 THEN "
                            + firstOfEachKey(call, pairs)
                            + " END"))
        .orderSensitive()
        .splitting(steps -> steps.merge("map_union", steps.partial()));
    aggregate(
            "map_union(map(K, V)) -> map(K, V)",
            call -> unlessNoMaps(call.let(ENTRIES, pairs -> firstOfEachKey(call, pairs))))
        .orderSensitive()
        .splitting(AggregateSteps::twice);
    aggregate(
            "multimap_agg(K, V) -> map(K, array(V))",
            call ->
                call.let(
                    PAIRS,
                    pairs ->
                        "CASE WHEN len("
                            + pairs
                            + ") > 0 THEN "
                            + grouped(call, pairs, call.type(0), call.type(1))
                            + " END"))
        .orderSensitive()
        .splitting(
            steps ->
                FunctionTable.call(
                    "multimap_from_entries",
                    steps.concatenate(
                        steps.partial("$pairs", steps.argument(0), steps.argument(1)))));
    aggregate("$pairs(K, V) -> array(row(K, V))", "CASE WHEN @count($0) > 0 THEN " + PAIRS + " END")
        .orderSensitive();
    aggregate(
            "map_union_sum(map(K, V:integral|floating)) -> map(K, V)",
            CollectionAggregates::unionSum)
        .splitting(AggregateSteps::twice);
    mostFrequent();
    reducing();
  }

  private void mostFrequent() {
    aggregate(
            "approx_most_frequent(bigint, T:bigint|varchar, bigint) -> map(T, bigint)",
            call ->
                call.call(
                    "$most_frequent",
                    call.value("@histogram($1)", call.resultType()),
                    call.value("@any_value($0)", Type.BIGINT),
                    call.value("@any_value($2)", Type.BIGINT)))
        .returning(types -> Type.map(types.get(1), Type.BIGINT))
        .splitting(
            steps ->
                FunctionTable.call(
                    "$most_frequent",
                    steps.of("histogram", steps.argument(1)),
                    steps.of("arbitrary", steps.argument(0)),
                    steps.of("arbitrary", steps.argument(2))));
    scalar(
        "$most_frequent(map(T, bigint), bigint, bigint) -> map(T, bigint)",
        call ->
            unless(
                call,
                "$1 < 2 OR $2 < 1",
                "approx_most_frequent needs at least two buckets and a positive capacity",
                "map_from_entries(list_transform(list_slice(list_sort(list_transform(map_entries($0),"
                    + " lambda #e: {'n': - CAST(#e.value AS BIGINT), 'k': #e.key})), 1, $1), lambda #e: row(#e.k, - #e.n)))"));
  }

  private void reducing() {
    aggregate("reduce_agg(T, S, (S, T) -> S, (S, S) -> S) -> S", CollectionAggregates::reduce)
        .orderSensitive()
        .splitting(steps -> steps.merge("$combine", steps.partial(), steps.argument(3)));
    aggregate(
            "$combine(S, (S, S) -> S) -> S",
            call ->
                call.let(
                    PRESENT,
                    states ->
                        new ListSql(call)
                            .fold(
                                states + "[2:]",
                                call.type(0),
                                states + "[1]",
                                (Expr.Lambda) call.argument(1))))
        .orderSensitive();
  }

  private static Expr unite(AggregateSteps steps) {
    return FunctionTable.call("array_distinct", steps.concatenate(steps.partial()));
  }

  private static String distinct(Invocation call, String list) {
    return call.let(list, all -> call.call("array_distinct", call.value(all, call.resultType())));
  }

  /** A NaN would take the counts of other keys in DuckDB's histogram. */
  private static String histogram(Invocation call) {
    if (!call.type(0).isFloating()) {
      return "@histogram($0)";
    }
    String numbers =
        SqlText.cast("@histogram(CASE WHEN NOT isnan($0) THEN $0 END)", call.resultType());
    String nans = "@count(CASE WHEN isnan($0) THEN $0 END)";
    return choose(
        nans + " = 0",
        numbers,
        "map_concat("
            + numbers
            + ", map(["
            + SqlText.cast(NAN, call.type(0))
            + "], ["
            + nans
            + "]))");
  }

  /** Its keys are in the order in which they first came. */
  private static String orderedHistogram(Invocation call) {
    return call.let(
        PRESENT,
        keys ->
            "CASE WHEN len(%s) > 0 THEN %s END"
                .formatted(
                    keys,
                    MapFunctions.multimap(call, keys, keys, (key, all) -> "len(" + all + ")")));
  }

  private static String unlessNoMaps(String union) {
    return "CASE WHEN @count($0) > 0 THEN " + union + " END";
  }

  private static String firstOfEachKey(Invocation call, String pairs) {
    ListSql lists = new ListSql(call);
    String firsts =
        lists.firstPositions(
            lists.transform(pairs, pair -> pair + ".f0"), call.resultType().key(), each -> "true");
    return "map_from_entries(list_select(" + pairs + ", " + firsts + "))";
  }

  private static String grouped(Invocation call, String pairs, Type key, Type value) {
    return call.call(
        "multimap_from_entries",
        call.value(pairs, Type.array(Type.row(Type.map(key, value).fields()))));
  }

  private static String unionSum(Invocation call) {
    Type type = call.resultType();
    return unlessNoMaps(
        call.let(
            ENTRIES,
            pairs ->
                "map_from_entries(list_transform(map_entries("
                    + grouped(call, pairs, type.key(), type.value())
                    + "), lambda #g: row(#g.key, coalesce(list_sum(#g.value), 0))))"));
  }

  private static String reduce(Invocation call) {
    return call.let(
        "{'items': " + PRESENT + ", 'start': @any_value($1)}",
        group ->
            "CASE WHEN len("
                + group
                + ".items) > 0 THEN "
                + new ListSql(call)
                    .fold(
                        group + ".items",
                        call.type(0),
                        group + ".start",
                        (Expr.Lambda) call.argument(2))
                + " END");
  }
}
