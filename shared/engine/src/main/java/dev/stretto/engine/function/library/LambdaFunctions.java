package dev.stretto.engine.function.library;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Orderings;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import java.util.List;
import java.util.Map;

/** Functions of arrays and maps that take a lambda. */
final class LambdaFunctions extends LibraryChapter {
  /** A comparator is applied to every pair, as DuckDB cannot call it from inside a sort. */
  private static final int MAX_COMPARED = 2_000;

  LambdaFunctions() {
    super("Lambda");
    scalar("transform(array(T), (T) -> U) -> array(U)", "list_transform($0, $1)").neverFails();
    scalar("filter(array(T), (T) -> boolean) -> array(T)", "list_filter($0, $1)").neverFails();
    scalar("reduce(array(T), S, (S, T) -> S, (S) -> R) -> R", LambdaFunctions::reduce).neverFails();
    scalar("zip_with(array(T), array(U), (T, U) -> R) -> array(R)", LambdaFunctions::zipWith)
        .neverFails();
    matching();
    finding();
    sorting();
    maps();
  }

  /** SQL's three-valued OR of a list of booleans. */
  static String anyTrue(Invocation call, String booleans) {
    return call.let(
        booleans,
        all ->
            "CASE WHEN list_contains(%s, true) THEN true WHEN NOT %s THEN false END"
                .formatted(all, ListSql.hasNull(all)));
  }

  private static String reduce(Invocation call) {
    String state =
        new ListSql(call).fold("$0", call.type(0).element(), "$1", (Expr.Lambda) call.argument(2));
    return "CASE WHEN $0 IS NOT NULL THEN " + call.let(state, last -> call.apply(3, last)) + " END";
  }

  private static String zipWith(Invocation call) {
    return strict(
        call,
        new ListSql(call)
            .transform("list_zip($0, $1)", pair -> call.apply(2, pair + "[1]", pair + "[2]")));
  }

  private void matching() {
    quantifiers("any_match", "all_match", "none_match", "(array(T), (T) -> boolean)", "$0");
    quantifiers(
        "any_keys_match",
        "all_keys_match",
        "no_keys_match",
        "(map(K, V), (K) -> boolean)",
        "map_keys($0)");
    String values = "(map(K, V), (V) -> boolean) -> boolean";
    scalar("any_values_match" + values, call -> any(call, "map_values($0)", "")).neverFails();
    scalar("no_values_match" + values, call -> "NOT " + any(call, "map_values($0)", ""))
        .neverFails();
  }

  private void quantifiers(String any, String all, String none, String parameters, String list) {
    scalar(any + parameters + " -> boolean", call -> any(call, list, "")).neverFails();
    scalar(all + parameters + " -> boolean", call -> "NOT " + any(call, list, "NOT ")).neverFails();
    scalar(none + parameters + " -> boolean", call -> "NOT " + any(call, list, "")).neverFails();
  }

  private static String any(Invocation call, String list, String negation) {
    return anyTrue(
        call,
        new ListSql(call)
            .transform(untilMatch(call, list, negation), each -> negation + call.apply(1, each)));
  }

  /** Presto stops at the first match, so it raises no error for the elements after it. */
  private static String untilMatch(Invocation call, String list, String negation) {
    Expr.Lambda test = (Expr.Lambda) call.argument(1);
    if (!FunctionTable.mayFail(test) || !FunctionTable.isDeterministic(test)) {
      return list;
    }
    // A NULL here is an element that failed, or whose test is unknown: neither is a match.
    Expr quiet = new Expr.Call(Operators.TRY, List.of(test.body()), test.type());
    Expr.Symbol parameter = test.parameters().get(0);
    String verdicts =
        new ListSql(call)
            .transform(
                list,
                each ->
                    negation
                        + call.print(
                            Exprs.substitute(
                                quiet, Map.of(parameter, call.value(each, parameter.type())))));
    return "array_slice(%1$s, 1, coalesce(list_position(%2$s, true), len(%1$s)))"
        .formatted(list, verdicts);
  }

  private void finding() {
    for (String start : List.of("", "bigint, ")) {
      String parameters = "(array(T), " + start + "(T) -> boolean)";
      scalar("find_first_index" + parameters + " -> bigint", LambdaFunctions::firstIndex);
      scalar(
          "find_first" + parameters + " -> T",
          call ->
              call.let(
                  firstIndex(call),
                  at ->
                      unless(
                          call,
                          at + " IS NOT NULL AND $0[" + at + "] IS NULL",
                          "FIND_FIRST finds NULL as match, which is not supported.",
                          "$0[" + at + "]")));
    }
    String keyed = "(array(T), (T) -> U:orderable) -> T";
    scalar("array_max_by" + keyed, call -> extremeBy(call, "DESC")).neverFails();
    scalar("array_min_by" + keyed, call -> extremeBy(call, "ASC")).neverFails();
  }

  /** A negative start counts from the end, and searches backward. */
  private static String firstIndex(Invocation call) {
    if (call.size() == 2) {
      return "list_position(list_transform(" + untilMatch(call, "$0", "") + ", $1), true)";
    }
    String positions =
        choose(
            "$1 > 0", "generate_series($1, len($0))", "generate_series(len($0) + $1 + 1, 1, -1)");
    String found =
        new ListSql(call).filter(positions, at -> call.apply(2, "$0[" + at + "]")) + "[1]";
    return unless(call, "$1 = 0", "SQL array indices start at 1", found);
  }

  private static String extremeBy(Invocation call, String order) {
    String ranked =
        "list_sort(list_transform(%s, lambda #k, #i: {'k': #k, 'i': #i}), '" + order + "')";
    ListSql lists = new ListSql(call);
    return call.let(
        lists.transform("$0", each -> lists.key(call.apply(1, each), call.type(1))),
        keys -> choose(ListSql.hasNull(keys), "NULL", "$0[" + ranked.formatted(keys) + "[1].i]"));
  }

  private void sorting() {
    scalar("array_sort(array(T), (T, T) -> integer) -> array(T)", call -> sorted(call, "$0"));
    scalar(
        "array_top_n(array(T), integer, (T, T) -> integer) -> array(T)", call -> top(call, "$0"));
    scalar(
        "map_top_n_keys(map(K, V), bigint, (K, K) -> integer) -> array(K)",
        call -> top(call, "map_keys($0)"));
    scalar(
        "map_top_n_values(map(K, V), bigint, (V, V) -> integer) -> array(V)",
        call -> {
          String known = sorted(call, "list_filter(map_values($0), lambda #v: #v IS NOT NULL)");
          return ArrayFunctions.firstN(
              call, "list_resize(list_reverse(" + known + "), cardinality($0))");
        });
    helper("java_sort_order(varchar) -> varchar", a -> Orderings.sortOrder(a.text(0)));
  }

  private static String top(Invocation call, String list) {
    return ArrayFunctions.firstN(call, "list_reverse(" + sorted(call, list) + ")");
  }

  private static String sorted(Invocation call, String list) {
    ListSql lists = new ListSql(call);
    return lists.let(
        list,
        all -> {
          String rows =
              lists.transform(
                  all,
                  (left, i) ->
                      ListSql.join(
                          lists.transform(
                              all,
                              (right, j) ->
                                  choose(i + " = " + j, "'='", verdict(call, left, right))),
                          "''"));
          return choose(
              "len(" + all + ") > " + MAX_COMPARED,
              fail(
                  ErrorCode.NOT_SUPPORTED,
                  "A comparator can sort at most " + MAX_COMPARED + " elements"),
              "list_select(%s, from_json(java_sort_order(%s), '[\"BIGINT\"]'))"
                  .formatted(all, ListSql.join(rows, "''")));
        });
  }

  private static String verdict(Invocation call, String left, String right) {
    return "coalesce(map_extract_value(MAP {-1: '<', 0: '=', 1: '>'}, "
        + call.apply(call.size() - 1, left, right)
        + "), '?')";
  }

  private void maps() {
    scalar(
            "map_filter(map(K, V), (K, V) -> boolean) -> map(K, V)",
            call -> MapFunctions.filter(call, entry -> onEntry(call, entry)))
        .neverFails();
    scalar(
        "transform_keys(map(K, V), (K, V) -> R) -> map(R, V)",
        call -> new ListSql(call).checkedMap(onEntries(call), "map_values($0)"));
    scalar(
            "transform_values(map(K, V), (K, V) -> R) -> map(K, R)",
            call -> "map(map_keys($0), " + onEntries(call) + ")")
        .neverFails();
    scalar(
            "map_zip_with(map(K, V), map(K, W), (K, V, W) -> R) -> map(K, R)",
            LambdaFunctions::mapZipWith)
        .neverFails();
  }

  private static String onEntry(Invocation call, String entry) {
    return call.apply(1, entry + ".key", entry + ".value");
  }

  private static String onEntries(Invocation call) {
    return new ListSql(call).transform("map_entries($0)", entry -> onEntry(call, entry));
  }

  private static String mapZipWith(Invocation call) {
    ListSql lists = new ListSql(call);
    return lists.let(
        lists.distinct("map_keys($0) || map_keys($1)", call.resultType().key(), each -> "true"),
        keys ->
            "map(%s, %s)"
                .formatted(
                    keys,
                    lists.transform(
                        keys, key -> call.apply(2, key, "$0[" + key + "]", "$1[" + key + "]"))));
  }
}
