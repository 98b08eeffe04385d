package dev.stretto.engine.function.library;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;

/** Aggregates that build sets and maps. */
final class CollectionAggregates extends LibraryChapter {
  private static final String PAIRS =
      "list_filter(@list(struct_pack(f0 := $0, f1 := $1)), lambda #e: #e.f0 IS NOT NULL)";
  private static final String ENTRIES =
      "list_transform(flatten(@list(map_entries($0))), lambda #e: struct_pack(f0 := #e.key, f1 := #e.value))";

  CollectionAggregates() {
    super("Collection aggregate");
    aggregate("set_agg(T) -> array(T)", "@list(DISTINCT $0)")
        .orderSensitive()
        .splitting(steps -> steps.merge("set_union", steps.partial()));
    aggregate("$ordered_set_agg(T) -> array(T)", call -> distinct(call, "@list($0)"))
        .orderSensitive();
    aggregate("set_union(array(T)) -> array(T)", call -> distinct(call, "flatten(@list($0))"))
        .orderSensitive();
    aggregate("histogram(K) -> map(K, bigint)", "@histogram($0)")
        .splitting(steps -> steps.merge("map_union_sum", steps.partial()));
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
        .orderSensitive();
    aggregate(
            "map_union_sum(map(K, V:integral|floating)) -> map(K, V)",
            CollectionAggregates::unionSum)
        .splitting(AggregateSteps::twice);
    aggregate(
            "approx_most_frequent(bigint, T:bigint|varchar, bigint) -> map(T, bigint)",
            "map_from_entries(list_transform(list_slice(list_sort(list_transform(map_entries(@histogram($1)),"
                + " lambda #e: {'n': - CAST(#e.value AS BIGINT), 'k': #e.key})), 1, @any_value($0)),"
                + " lambda #e: row(#e.k, - #e.n)))")
        .returning(types -> Type.map(types.get(1), Type.BIGINT));
    aggregate("reduce_agg(T, S, (S, T) -> S, (S, S) -> S) -> S", CollectionAggregates::reduce)
        .orderSensitive();
  }

  private static String distinct(Invocation call, String list) {
    return call.let(list, all -> call.call("array_distinct", call.value(all, call.resultType())));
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
        "{'items': list_filter(@list($0), lambda #x: #x IS NOT NULL), 'start': @any_value($1)}",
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
