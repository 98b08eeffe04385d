package dev.stretto.engine.function.library;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.core.NestedComparisons;
import dev.stretto.engine.function.library.eval.Orderings;
import dev.stretto.engine.function.library.eval.RunningSums;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;

/** Reads, searches, reshapes and sums arrays. */
final class ArrayFunctions extends LibraryChapter {
  static final int MAX_ELEMENTS = 10_000;

  private static final String INDEX_ZERO = "SQL array indices start at 1";
  private static final int MAX_ZIPPED = 7;

  ArrayFunctions() {
    super("Array");
    reading();
    searching();
    reshaping();
    ordering();
    summing();
    scalar("array_join(array(T), varchar) -> varchar", ArrayFunctions::join)
        .when(ArrayFunctions::joinable);
    scalar("array_join(array(T), varchar, varchar) -> varchar", ArrayFunctions::join)
        .when(ArrayFunctions::joinable);
  }

  private void reading() {
    scalar("cardinality(array(T)) -> bigint", "len($0)").neverFails().exact();
    scalar(
        Operators.SUBSCRIPT + "(array(T), bigint) -> T",
        call ->
            unless(
                call,
                "$1 = 0",
                INDEX_ZERO,
                unless(
                    call,
                    "$1 < 0 OR $1 > len($0)",
                    "Array subscript out of bounds",
                    "list_extract($0, $1)")));
    scalar(
        "element_at(array(T), bigint) -> T",
        call -> unless(call, "$1 = 0", INDEX_ZERO, "list_extract($0, $1)"));
    scalar(
        "slice(array(T), bigint, bigint) -> array(T)",
        call ->
            unless(
                call,
                "$1 = 0",
                INDEX_ZERO,
                unless(
                    call,
                    "$2 < 0",
                    "length must be greater than or equal to 0",
                    slice("len($0)", "$2"))));
    scalar(
        "trim_array(array(T), bigint) -> array(T)",
        call ->
            unless(
                call,
                "$1 NOT BETWEEN 0 AND len($0)",
                "size must not be negative or exceed the array's cardinality",
                "array_slice($0, 1, len($0) - $1)"));
  }

  /** SQL for some of a list or blob $0, from a start $1 that counts from the end if negative. */
  static String slice(String size, String length) {
    String start =
        "CASE WHEN $1 = 0 OR $1 < -%1$s OR $1 > %1$s THEN %1$s + 1 WHEN $1 < 0 THEN %1$s + $1 + 1 ELSE $1 END"
            .formatted(size);
    return "array_slice($0, %1$s, %1$s + %2$s - 1)"
        .formatted(start, StringFunctions.clamp(length, 0));
  }

  private void searching() {
    scalar("contains(array(T), T) -> boolean", call -> decided(call, true, contains(call)))
        .failsOnlyFor(ArrayFunctions::isNested);
    scalar(
            "array_position(array(T), T) -> bigint",
            call ->
                decided(
                    call,
                    true,
                    strict(
                        call,
                        "coalesce(list_position("
                            + (isPlain(call) ? "$0, $1" : matches(call) + ", true")
                            + "), 0)")))
        .failsOnlyFor(ArrayFunctions::isNested);
    scalar(
        "array_position(array(T), T, bigint) -> bigint",
        call ->
            unless(
                call,
                "$2 = 0",
                "array_position cannot take a 0-valued instance argument.",
                strict(
                    call,
                    "coalesce(list_where(%s, %s)[$2], 0)"
                        .formatted(
                            ListSql.positions("$0"),
                            new ListSql(call)
                                .transform(matches(call), match -> match + " IS TRUE")))));
    scalar(
            "array_remove(array(T), T) -> array(T)",
            call ->
                decided(
                    call,
                    false,
                    strict(
                        call,
                        new ListSql(call)
                            .filter("$0", each -> equal(call, each) + " IS NOT TRUE"))))
        .failsOnlyFor(ArrayFunctions::isNested);
    scalar("remove_nulls(array(T)) -> array(T)", "list_filter($0, lambda #x: #x IS NOT NULL)")
        .neverFails();
  }

  /** Whether the first parameter is an array of arrays, maps or rows. */
  private static boolean isNested(List<Type> types) {
    return types.get(0).is(Type.Kind.ARRAY) && !types.get(0).element().fields().isEmpty();
  }

  /** The SQL, or an error if a NULL inside leaves open whether an element that is read matches. */
  private static String decided(Invocation call, boolean untilMatch, String sql) {
    if (call.type(1).fields().isEmpty()) {
      return sql;
    }
    String telling =
        new ListSql(call)
            .filter(
                "$0",
                each ->
                    "%s IS NOT NULL AND %s %s"
                        .formatted(
                            each, equal(call, each), untilMatch ? "IS NOT FALSE" : "IS NULL"));
    String undecided =
        call.let(
            telling + "[1]",
            first ->
                "%s IS NOT NULL AND $1 IS NOT NULL AND %s IS NULL"
                    .formatted(first, equal(call, first)));
    return choose(
        undecided,
        fail(ErrorCode.NOT_SUPPORTED, "Cannot search among elements that contain null"),
        sql);
  }

  private static String contains(Invocation call) {
    return isPlain(call)
        ? "CASE WHEN list_contains($0, $1) THEN true WHEN $1 IS NOT NULL AND NOT "
            + ListSql.hasNull("$0")
            + " THEN false END"
        : strict(call, LambdaFunctions.anyTrue(call, matches(call)));
  }

  /** Whether DuckDB's searches see equality as Presto does: no NaN and no nested NULL. */
  private static boolean isPlain(Invocation call) {
    return !call.type(1).isFloating() && call.type(1).fields().isEmpty();
  }

  private static String matches(Invocation call) {
    return new ListSql(call).transform("$0", each -> equal(call, each));
  }

  private static String equal(Invocation call, String element) {
    return call.call(Operators.EQUAL, call.value(element, call.type(1)), call.value(1));
  }

  private void reshaping() {
    scalar("concat(array(T), array(T)...) -> array(T)", call -> strict(call, "list_concat($*)"))
        .neverFails();
    scalar("concat(array(T), T) -> array(T)", call -> strict(call, "list_concat($0, [$1])"))
        .neverFails();
    scalar("concat(T, array(T)) -> array(T)", call -> strict(call, "list_concat([$0], $1)"))
        .neverFails();
    // Beside a bounded varchar, Presto takes a bare NULL for an array.
    for (String parameters : List.of("varchar(x), unknown", "unknown, varchar(x)")) {
      scalar("concat(" + parameters + ") -> array(varchar(x))", "NULL")
          .when(types -> !types.contains(Type.VARCHAR))
          .neverFails();
    }
    scalar("reverse(array(T)) -> array(T)", "list_reverse($0)").neverFails();
    scalar("flatten(array(array(T))) -> array(T)", "flatten($0)").neverFails();
    scalar(
        "repeat(T, integer) -> array(T)",
        choose(
            "$1 NOT BETWEEN 0 AND " + MAX_ELEMENTS,
            invalid("count argument of repeat function must be between 0 and " + MAX_ELEMENTS),
            "repeat([$0], $1)"));
    scalar(
            "shuffle(array(T)) -> array(T)",
            "list_select($0, list_grade_up(list_transform($0, lambda #x: random())))")
        .nondeterministic();
    for (int count = 2; count <= MAX_ZIPPED; count++) {
      List<String> types = typeVariables(count);
      scalar(
              "zip(array(%s)) -> array(row(%s))"
                  .formatted(String.join("), array(", types), String.join(", ", types)),
              call -> strict(call, "list_zip($*)"))
          .neverFails();
    }
    scalar(
        "ngrams(array(T), integer) -> array(array(T))",
        call ->
            unless(
                call,
                "$1 <= 0",
                "N must be positive",
                strict(
                    call,
                    "list_transform(generate_series(1, greatest(1, len($0) - $1 + 1)), lambda #i: array_slice($0, #i, #i + $1 - 1))")));
    scalar(
        "combinations(array(T), integer) -> array(array(T))",
        "list_transform(from_json(java_combinations(len($0), $1), '[[\"BIGINT\"]]'), lambda #p: list_transform(#p, lambda #i: $0[#i]))");
    helper(
        "java_combinations(bigint, bigint) -> varchar",
        a -> Orderings.combinations(a.bigint(0), a.bigint(1)));
  }

  private void ordering() {
    scalar("array_sort(array(T:orderable)) -> array(T)", call -> sorted(call, "$0", "ASC"))
        .failsOnlyFor(ArrayFunctions::isNested);
    scalar("array_sort_desc(array(T:orderable)) -> array(T)", call -> sorted(call, "$0", "DESC"))
        .failsOnlyFor(ArrayFunctions::isNested);
    scalar(
        "array_top_n(array(T:orderable), integer) -> array(T)",
        call -> firstN(call, sorted(call, "$0", "DESC")));
    scalar("array_max(array(T:orderable)) -> T", call -> extreme(call, "DESC"))
        .failsOnlyFor(ArrayFunctions::isNested);
    scalar("array_min(array(T:orderable)) -> T", call -> extreme(call, "ASC"))
        .failsOnlyFor(ArrayFunctions::isNested);
  }

  /** Sorts a list of the result's type. */
  static String sorted(Invocation call, String list, String direction) {
    Type element = call.resultType().element();
    return NestedComparisons.ranked(
        call, new ListSql(call).sort(list, element, direction), element);
  }

  /** SQL for the first $1 elements. */
  static String firstN(Invocation call, String list) {
    return unless(
        call, "$1 < 0", "n must be greater than or equal to 0", "array_slice(" + list + ", 1, $1)");
  }

  /** A NaN wins over a NULL, and a NULL over any other value. */
  private static String extreme(Invocation call, String direction) {
    String known = choose(ListSql.hasNull("$0"), "NULL", first(call, direction));
    return call.resultType().isFloating()
        ? choose("isnan(list_max($0))", "list_max($0)", known)
        : known;
  }

  private static String first(Invocation call, String direction) {
    Type type = call.resultType();
    String function = direction.equals("ASC") ? "list_min(%s)" : "list_max(%s)";
    if (type.is(Type.Kind.UUID)) {
      // This is the order of their comparisons, which is not the one in which they sort.
      return call.cast(
          function.formatted(call.cast("$0", call.type(0), Type.array(Type.VARBINARY))),
          Type.VARBINARY,
          type);
    }
    if (type.fields().isEmpty()) {
      return function.formatted("$0");
    }
    // Presto begins by comparing the first element with itself.
    String best =
        NestedComparisons.ranked(
            call, new ListSql(call).sort("$0", type, direction) + "[1:2]", type);
    return "CASE WHEN %s THEN %s[1] END"
        .formatted(
            call.call(
                Operators.LESS_OR_EQUAL, call.value("$0[1]", type), call.value("$0[1]", type)),
            best);
  }

  private void summing() {
    scalar(
        "array_sum(array(T:bigint|double)) -> T",
        call -> strict(call, "coalesce(list_sum($0), 0)"));
    scalar("array_average(array(double)) -> double", "list_avg($0)");
    scalar("array_cum_sum(array(T)) -> array(T)", ArrayFunctions::runningSums)
        .when(types -> types.get(0).element().isNumeric());
    helper(
        "java_running_sums(varchar, varchar) -> varchar",
        a -> RunningSums.of(a.text(0), Type.Kind.valueOf(a.text(1))));
    scalar("array_normalize(array(T:floating), T) -> array(T)", ArrayFunctions::normalize);
  }

  /** Exact sums come back wide, so that narrowing them reports an overflow as such. */
  private static String runningSums(Invocation call) {
    Type element = call.type(0).element();
    String sums =
        strings("java_running_sums(to_json(CAST($0 AS VARCHAR[])), '" + element.kind() + "')");
    return element.isFloating()
        ? sums
        : SqlText.cast(
            sums, Type.array(Type.decimal(Coercions.MAX_DECIMAL_DIGITS, element.scale())));
  }

  private static String normalize(Invocation call) {
    String norm = "pow(list_sum(list_transform($0, lambda #x: pow(abs(#x), $1))), 1 / $1)";
    String scaled =
        call.let(
            norm,
            size ->
                choose(size + " = 0", "$0", "list_transform($0, lambda #y: #y / " + size + ")"));
    return unless(
        call,
        "$1 < 0 OR isnan($1)",
        "array_normalize only supports non-negative p",
        strict(call, choose("$1 = 0", "$0", choose(ListSql.hasNull("$0"), "NULL", scaled))));
  }

  private static boolean joinable(List<Type> types) {
    Type element = types.get(0).element();
    return element.fields().isEmpty() && FunctionTable.canCast(element, Type.VARCHAR);
  }

  /** As in Presto, a delimiter follows every element but the array's last, even before a NULL. */
  private static String join(Invocation call) {
    Type element = call.type(0).element();
    String pieces =
        new ListSql(call)
            .transform(
                "$0",
                (each, position) -> {
                  String text = call.cast(each, element, Type.VARCHAR);
                  return (call.size() == 3 ? "coalesce(" + text + ", $2)" : text)
                      + " || "
                      + choose(position + " < len($0)", "$1", "''");
                });
    return strict(call, ListSql.join(pieces, "''"));
  }
}
