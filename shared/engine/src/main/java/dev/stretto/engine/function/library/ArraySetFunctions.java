package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** Treats arrays as sets or bags, in which NULL is a value like any other. */
final class ArraySetFunctions extends LibraryChapter {
  ArraySetFunctions() {
    super("Array");
    String binary = "(array(T), array(T)) -> array(T)";
    scalar("array_distinct(array(T)) -> array(T)", call -> distinct(call, "$0", each -> "true"))
        .neverFails();
    scalar("array_union" + binary, call -> distinct(call, "$0 || $1", each -> "true")).neverFails();
    scalar(
            "array_except" + binary,
            call -> distinct(call, "$1 || $0", each -> each + ".lo > len($1)"))
        .neverFails();
    scalar("array_intersect" + binary, ArraySetFunctions::intersect).neverFails();
    scalar("array_intersect(array(array(T))) -> array(T)", ArraySetFunctions::intersectAll)
        .neverFails();
    scalar("arrays_overlap(array(T), array(T)) -> boolean", ArraySetFunctions::overlap)
        .neverFails();
    counting();
  }

  private void counting() {
    scalar("array_duplicates|array_dupes(array(T)) -> array(T)", ArraySetFunctions::duplicates)
        .neverFails();
    scalar(
            "array_has_duplicates|array_has_dupes(array(T)) -> boolean",
            call -> "len(" + duplicates(call) + ") > 0")
        .neverFails();
    scalar(
        "array_frequency(array(T)) -> map(T, integer)",
        call ->
            "map_from_entries(" + counts(call, each -> "(" + each + ".v, " + each + ".n)") + ")");
    scalar(
        "array_least_frequent(array(T:orderable)) -> array(T)",
        call -> "array_slice(" + rarestFirst(call) + ", 1, 1)");
    scalar(
        "array_least_frequent(array(T:orderable), bigint) -> array(T)",
        call -> ArrayFunctions.firstN(call, rarestFirst(call)));
  }

  private static String distinct(Invocation call, String list, UnaryOperator<String> condition) {
    return new ListSql(call).distinct(list, call.resultType().element(), condition);
  }

  /** Presto keeps the order of the longer array. */
  private static String intersect(Invocation call) {
    String split = "greatest(len($0), len($1))";
    return distinct(
        call,
        choose("len($0) < len($1)", "$1 || $0", "$0 || $1"),
        each -> "%1$s.lo <= %2$s AND %1$s.hi > %2$s".formatted(each, split));
  }

  private static String overlap(Invocation call) {
    ListSql lists = new ListSql(call);
    Type element = call.type(0).element();
    UnaryOperator<String> keys =
        list ->
            lists.transform(
                list,
                each ->
                    element.isFloating()
                        ? "nullif(" + each + ", " + NAN + ")"
                        : lists.key(each, element));
    return strict(
        call,
        "CASE WHEN list_has_any(%s, %s) THEN true WHEN len($0) = 0 OR len($1) = 0 OR NOT (%s OR %s) THEN false END"
            .formatted(
                keys.apply("$0"), keys.apply("$1"), ListSql.hasNull("$0"), ListSql.hasNull("$1")));
  }

  private static String intersectAll(Invocation call) {
    Type array = call.resultType();
    Expr.Symbol common = new Expr.Symbol(call.variable(), array);
    Expr.Symbol next = new Expr.Symbol(call.variable(), array);
    // As in Presto, it starts again after a NULL.
    Expr step =
        new Expr.Call(
            Operators.CASE,
            List.of(
                Exprs.predicate(Operators.IS_NULL, common),
                next,
                new Expr.Call("array_intersect", List.of(common, next), array)),
            array);
    return new ListSql(call)
        .fold(
            "$0", array, SqlText.cast("NULL", array), new Expr.Lambda(List.of(common, next), step));
  }

  private static String duplicates(Invocation call) {
    ListSql lists = new ListSql(call);
    String repeated = lists.filter(latestFirst(call), each -> each + ".n > 1");
    return lists.transform(repeated, each -> each + ".v");
  }

  /** The occurrences in Presto's order: NULL, then the values that were last seen latest. */
  private static String latestFirst(Invocation call) {
    ListSql lists = new ListSql(call);
    return lists.let(
        lists.occurrences("$0", call.type(0).element()),
        all ->
            "list_select(%s, list_grade_up(%s, 'DESC'))"
                .formatted(
                    all,
                    lists.transform(
                        all, each -> choose(each + ".v IS NULL", "len($0) + 1", each + ".hi"))));
  }

  private static String counts(Invocation call, UnaryOperator<String> entry) {
    ListSql lists = new ListSql(call);
    return lists.transform(lists.filter(latestFirst(call), each -> each + ".v IS NOT NULL"), entry);
  }

  private static String rarestFirst(Invocation call) {
    String sorted =
        "list_sort("
            + counts(
                call,
                each ->
                    "{'n': %1$s.n, 'k': %2$s, 'v': %1$s.v}"
                        .formatted(
                            each, new ListSql(call).key(each + ".v", call.type(0).element())))
            + ")";
    return "CASE WHEN list_count($0) > 0 THEN "
        + new ListSql(call).transform(sorted, each -> each + ".v")
        + " END";
  }
}
