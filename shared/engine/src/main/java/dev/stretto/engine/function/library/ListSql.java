package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.core.NestedComparisons;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds SQL over DuckDB's lists for one call, with fresh names for lambda variables. */
record ListSql(Invocation call) {
  String transform(String list, UnaryOperator<String> body) {
    String element = call.variable();
    return "list_transform(" + list + ", lambda " + element + ": " + body.apply(element) + ")";
  }

  /** The body gets each element and its position, from one. */
  String transform(String list, BinaryOperator<String> body) {
    String element = call.variable();
    String position = call.variable();
    return "list_transform(%s, lambda %s, %s: %s)"
        .formatted(list, element, position, body.apply(element, position));
  }

  String filter(String list, UnaryOperator<String> condition) {
    String element = call.variable();
    return "list_filter(" + list + ", lambda " + element + ": " + condition.apply(element) + ")";
  }

  /** Evaluates a value once, where a lambda would do so for every element. */
  String let(String value, UnaryOperator<String> body) {
    return call.let(value, body);
  }

  /** SQL that DuckDB sorts and compares as Presto does the value. */
  String key(String value, Type type) {
    return call.print(
        NestedComparisons.sortable(NestedComparisons.canonical(call.value(value, type))));
  }

  /** The list in ASC or DESC order, with NULL last. */
  String sort(String list, Type element, String direction) {
    String order = ", '" + direction + "', 'NULLS LAST')";
    if (!NestedComparisons.needsSortKey(element)) {
      return "list_sort(" + list + order;
    }
    return let(
        list,
        all ->
            "list_select(%s, list_grade_up(%s%s)"
                .formatted(all, transform(all, each -> key(each, element)), order));
  }

  static String positions(String list) {
    return "generate_series(1, len(" + list + "))";
  }

  static String hasNull(String list) {
    return "list_count(" + list + ") < len(" + list + ")";
  }

  /** The strings other than NULL, joined by a constant. */
  static String join(String list, String separator) {
    return "coalesce(list_aggr(" + list + ", 'string_agg', " + separator + "), '')";
  }

  /**
   * A struct for each distinct value, in order with NULL last: the value {@code v}, its count
   * {@code n}, and its first and last positions {@code lo} and {@code hi}. DuckDB's own set
   * functions drop NULL and lose the order, and searching for each element would be quadratic.
   */
  String occurrences(String list, Type element) {
    return runs(
        list,
        element,
        element.isFloating(),
        "{'v': %1$s[%2$s].v, 'n': %3$s - %2$s, 'lo': %1$s[%2$s].at, 'hi': %1$s[%3$s - 1].at}");
  }

  /** For each distinct value, in order of first appearance, the list of its positions. */
  String groups(String list, Type element) {
    String positions = transform("%1$s[%2$s : %3$s - 1]", each -> each + ".at");
    return "list_sort(" + runs(list, element, false, positions) + ")";
  }

  /**
   * Sorts values with their positions, and describes each run of equal ones.
   *
   * @param nansDiffer whether no NaN equals another, as in Presto; a map can have only one
   * @param format takes the sorted list, the run's start, and the position after its end
   */
  private String runs(String list, Type element, boolean nansDiffer, String format) {
    String numbered =
        transform(
            list,
            (value, at) ->
                "{'k': %s, 'at': %s, 'v': %s}".formatted(key(value, element), at, value));
    return let(
        // Without the cast, a constant NULL would lose its type.
        "CAST(list_sort(%1$s) AS STRUCT(k %2$s, \"at\" BIGINT, v %2$s)[])"
            .formatted(numbered, SqlText.type(element)),
        sorted ->
            let(
                filter(positions(sorted), at -> startsRun(sorted, at, nansDiffer)),
                starts ->
                    transform(
                        starts,
                        (start, number) ->
                            format.formatted(
                                sorted,
                                start,
                                "coalesce(%s[%s + 1], len(%s) + 1)"
                                    .formatted(starts, number, sorted)))));
  }

  /** The first positions, in order, of the distinct values whose occurrences meet a condition. */
  String firstPositions(String list, Type element, UnaryOperator<String> condition) {
    String kept = filter(occurrences(list, element), condition);
    return "list_sort(" + transform(kept, each -> each + ".lo") + ")";
  }

  /** The distinct values that meet the condition, in order of first appearance. */
  String distinct(String list, Type element, UnaryOperator<String> condition) {
    return let(
        list, all -> "list_select(" + all + ", " + firstPositions(all, element, condition) + ")");
  }

  /** A map, with Presto's errors for keys that are NULL or repeat. */
  String checkedMap(String keyList, String values) {
    return checkedMap(keyList, values, ListSql::hasNull);
  }

  /** As {@link #checkedMap(String, String)}, and refuses keys with a NULL inside too. */
  String strictMap(String keyList, Type key, String values) {
    UnaryOperator<String> isWhole =
        each -> call.call(Operators.EQUAL, call.value(each, key), call.value(each, key));
    return key.fields().isEmpty()
        ? checkedMap(keyList, values)
        : checkedMap(keyList, values, keys -> hasNull(transform(keys, isWhole)));
  }

  private String checkedMap(String keyList, String values, UnaryOperator<String> anyNull) {
    return let(
        keyList,
        keys ->
            "CASE WHEN %s THEN %s WHEN list_unique(%s) < len(%s) THEN %s ELSE map(%s, %s) END"
                .formatted(
                    anyNull.apply(keys),
                    LibraryChapter.invalid("map key cannot be null"),
                    keys,
                    keys,
                    LibraryChapter.invalid("Duplicate map keys are not allowed"),
                    keys,
                    values));
  }

  /** Every other element of a list of keys and values in turn: 1 for keys, 2 for values. */
  static String alternate(String list, int first) {
    return "list_select(%s, generate_series(%d, len(%s), 2))".formatted(list, first, list);
  }

  /**
   * Folds a list of one type from a start of another.
   *
   * <p>DuckDB's list_reduce reads captured values from the wrong rows once a shorter list has
   * ended. So the lambda here captures nothing: what the step needs travels in the state.
   *
   * @param step a lambda whose last two parameters are the state and the element
   * @param leading the values of its other parameters
   */
  String fold(String list, Type element, String start, Expr.Lambda step, String... leading) {
    List<Expr.Symbol> parameters = step.parameters();
    Expr.Symbol state = parameters.get(parameters.size() - 2);
    String before = call.variable();
    String next = call.variable();
    Map<String, String> fields = new LinkedHashMap<>();
    Map<String, String> starts = new LinkedHashMap<>();
    Map<Expr.Symbol, Expr> replacements = new HashMap<>();
    replacements.put(state, call.value(before + ".s", state.type()));
    replacements.put(parameters.get(parameters.size() - 1), call.value(next + ".x", element));
    Set<Expr.Symbol> carried = new LinkedHashSet<>(parameters.subList(0, leading.length));
    carried.addAll(Exprs.symbols(step));
    for (Expr.Symbol symbol : carried) {
      String field = "c" + fields.size();
      starts.put(
          field, fields.size() < leading.length ? leading[fields.size()] : call.print(symbol));
      fields.put(field, SqlText.cast("NULL", symbol.type()));
      replacements.put(symbol, call.value(before + "." + field, symbol.type()));
    }
    String body = call.print(Exprs.substitute(step.body(), replacements));
    String noElement = SqlText.cast("NULL", element);
    String noState = SqlText.cast("NULL", state.type());
    return "struct_extract(list_reduce(%s, lambda %s, %s: %s, %s), 's')"
        .formatted(
            transform(list, each -> struct(noState, each, fields.keySet(), fields::get)),
            before,
            next,
            struct(body, noElement, fields.keySet(), field -> before + "." + field),
            struct(start, noElement, fields.keySet(), starts::get));
  }

  private static String struct(
      String state, String element, Set<String> fields, Function<String, @Nullable String> value) {
    return fields.stream()
        .map(field -> ", '" + field + "': " + value.apply(field))
        .collect(Collectors.joining("", "{'s': " + state + ", 'x': " + element, "}"));
  }

  private static String startsRun(String sorted, String at, boolean nansDiffer) {
    String value = sorted + "[" + at + "].k";
    return "%s = 1 OR %s IS DISTINCT FROM %s[%s - 1].k".formatted(at, value, sorted, at)
        + (nansDiffer ? " OR isnan(" + value + ")" : "");
  }
}
