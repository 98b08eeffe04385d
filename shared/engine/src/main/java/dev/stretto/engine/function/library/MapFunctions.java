package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds, reads and combines maps. */
final class MapFunctions extends LibraryChapter {
  MapFunctions() {
    super("Map");
    building();
    reading();
    ranking();
    scalar("map_concat(map(K, V), map(K, V)...) -> map(K, V)", MapFunctions::concat).neverFails();
    scalar(
            "map_subset(map(K, V), array(K)) -> map(K, V)",
            call -> strict(call, filter(call, entry -> "list_contains($1, " + entry + ".key)")))
        .neverFails();
    scalar(
            "map_remove_null_values(map(K, V)) -> map(K, V)",
            call -> filter(call, entry -> entry + ".value IS NOT NULL"))
        .neverFails();
    scalar(
        "map_normalize(map(varchar, double)) -> map(varchar, double)",
        call ->
            call.let(
                "list_sum(map_values($0))",
                sum ->
                    "map(map_keys($0), list_transform(map_values($0), lambda #v: #v / "
                        + sum
                        + "))"));
  }

  /** SQL for the entries of the map $0 that meet a condition. */
  static String filter(Invocation call, UnaryOperator<String> condition) {
    return "map_from_entries(" + new ListSql(call).filter("map_entries($0)", condition) + ")";
  }

  /** SQL for a map from each distinct key to what is made of it and the list of its values. */
  static String multimap(
      Invocation call, String keyList, String valueList, BinaryOperator<String> value) {
    ListSql lists = new ListSql(call);
    BinaryOperator<String> map =
        (keys, values) ->
            lists.let(
                lists.groups(keys, call.resultType().key()),
                groups ->
                    lists.checkedMap(
                        lists.transform(groups, at -> keys + "[" + at + "[1]]"),
                        lists.transform(
                            groups,
                            at ->
                                value.apply(
                                    keys + "[" + at + "[1]]",
                                    "list_select(" + values + ", " + at + ")"))));
    return lists.let(keyList, keys -> lists.let(valueList, values -> map.apply(keys, values)));
  }

  private void building() {
    scalar("map() -> map(unknown, unknown)", "map()").neverFails();
    scalar(
        "map(array(K), array(V)) -> map(K, V)",
        call ->
            unless(
                call,
                "len($0) <> len($1)",
                "Key and value arrays must be the same length",
                strict(call, new ListSql(call).strictMap("$0", call.resultType().key(), "$1"))));
    String keys = "list_transform($0, lambda #e: #e.f0)";
    String values = "list_transform($0, lambda #e: #e.f1)";
    scalar(
        "map_from_entries(array(row(K, V))) -> map(K, V)",
        call -> new ListSql(call).checkedMap(keys, values));
    scalar(
        "multimap_from_entries(array(row(K, V))) -> map(K, array(V))",
        call -> multimap(call, keys, values, (key, all) -> all));
  }

  private void reading() {
    scalar("cardinality(map(K, V)) -> bigint", "cardinality($0)").neverFails();
    scalar(
            "element_at(map(K, V), K) -> V",
            call ->
                call.type(1).isFloating()
                    ? "CASE WHEN " + hasKey(call) + " THEN map_extract_value($0, $1) END"
                    : "map_extract_value($0, $1)")
        .neverFails();
    scalar(
        Operators.SUBSCRIPT + "(map(K, V), K) -> V",
        call -> choose("NOT " + hasKey(call), missingKey(call), "map_extract_value($0, $1)"));
    scalar("map_key_exists(map(K, V), K) -> boolean", "map_contains($0, $1)").neverFails();
    scalar("map_keys(map(K, V)) -> array(K)", "map_keys($0)").neverFails();
    scalar("map_values(map(K, V)) -> array(V)", "map_values($0)").neverFails();
    scalar(
            "map_entries(map(K, V)) -> array(row(K, V))",
            "list_transform(map_entries($0), lambda #e: row(#e.key, #e.value))")
        .neverFails();
  }

  /** Presto finds no NaN, and no zero of the other sign. */
  private static String hasKey(Invocation call) {
    return call.type(1).isFloating()
        ? "("
            + strict(
                call,
                "NOT isnan($1) AND coalesce(signbit(map_keys($0)[list_position(map_keys($0), $1)]) = signbit($1), false)")
            + ")"
        : "map_contains($0, $1)";
  }

  private static String missingKey(Invocation call) {
    Type key = call.type(1);
    return key.isText() || key.isIntegral()
        ? failWith(ErrorCode.INVALID_FUNCTION_ARGUMENT, "'Key not present in map: ' || $1")
        : invalid("Key not present in map");
  }

  private void ranking() {
    scalar(
        "map_top_n_keys(map(K:orderable, V), bigint) -> array(K)",
        call -> ArrayFunctions.firstN(call, ArrayFunctions.sorted(call, "map_keys($0)", "DESC")));
    scalar(
        "map_top_n_values(map(K, V:orderable), bigint) -> array(V)",
        call -> ArrayFunctions.firstN(call, ArrayFunctions.sorted(call, "map_values($0)", "DESC")));
    scalar(
        "map_top_n(map(K, V:orderable), bigint) -> map(K, V)",
        call ->
            "map_from_entries("
                + topByValue(call, entry -> "(" + entry + ".k, " + entry + ".v)")
                + ")");
    scalar(
        "map_keys_by_top_n_values(map(K, V:orderable), bigint) -> array(K)",
        call -> topByValue(call, entry -> entry + ".k"));
  }

  private static String topByValue(Invocation call, UnaryOperator<String> result) {
    ListSql lists = new ListSql(call);
    String entries =
        lists.transform(
            "map_entries($0)",
            entry ->
                "{'known': %1$s.value IS NOT NULL, 'rank': %2$s, 'k': %1$s.key, 'v': %1$s.value}"
                    .formatted(entry, lists.key(entry + ".value", call.type(0).value())));
    return lists.transform(
        ArrayFunctions.firstN(call, "list_sort(" + entries + ", 'DESC')"), result);
  }

  /** The last map's entries come first, and win. */
  private static String concat(Invocation call) {
    ListSql lists = new ListSql(call);
    String entries =
        IntStream.range(0, call.size())
            .mapToObj(i -> "map_entries($" + (call.size() - 1 - i) + ")")
            .collect(Collectors.joining(" || "));
    return lists.let(
        entries,
        all ->
            "map_from_entries(list_select(%s, %s))"
                .formatted(
                    all,
                    lists.firstPositions(
                        lists.transform(all, entry -> entry + ".key"),
                        call.resultType().key(),
                        each -> "true")));
  }
}
