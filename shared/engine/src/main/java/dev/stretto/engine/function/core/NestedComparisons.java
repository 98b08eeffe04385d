package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Comparisons of arrays, maps and rows. DuckDB treats a nested NULL as a value and a map as a list,
 * so Presto's answers are built from the parts.
 */
public final class NestedComparisons extends Chapter {
  /** Beside -1, 0 and 1: the order turns on a NULL. */
  private static final int UNDECIDED = 2;

  NestedComparisons() {
    super("Comparison");
    Predicate<List<Type>> nested = types -> !types.get(0).fields().isEmpty();
    scalar("$equal(T, T) -> boolean", NestedComparisons::equal).when(nested).neverFails();
    scalar("$not_equal(T, T) -> boolean", call -> "NOT (" + equal(call) + ")")
        .when(nested)
        .neverFails();
    Comparisons.SYMBOLS.forEach(
        (name, symbol) -> {
          if (!Comparisons.isEquality(symbol)) {
            scalar(name + "(T:orderable, T) -> boolean", call -> ordered(call, symbol))
                .when(nested);
          }
        });
    scalar("$order(T, T) -> integer", NestedComparisons::order).neverFails();
    scalar("$canonical(T) -> T", NestedComparisons::sortMaps).neverFails();
    scalar("$sortable(T) -> T", NestedComparisons::sortKey).neverFails();
  }

  /** The value in a form that DuckDB groups, joins and hashes as Presto does. */
  public static Expr canonical(Expr value) {
    return Coercions.contains(value.type(), type -> type.is(Kind.MAP))
        ? new Call("$canonical", List.of(value), value.type())
        : value;
  }

  /**
   * The value in a form that DuckDB's sort keys order as Presto does. Outside a plain ORDER BY they
   * take an interval part by part, which would order zoned values by their zones first.
   */
  public static Expr sortable(Expr value) {
    return needsSortKey(value.type()) ? new Call("$sortable", List.of(value), value.type()) : value;
  }

  public static boolean needsSortKey(Type type) {
    return Coercions.contains(type, part -> isZoned(part) || part.is(Kind.UUID));
  }

  /** SQL for a sorted list, or for an error if a NULL inside its values decided their order. */
  public static String ranked(Invocation call, String sorted, Type element) {
    if (element.fields().isEmpty()) {
      return sorted;
    }
    String value = call.variable();
    String at = call.variable();
    return call.let(
        sorted,
        list ->
            "CASE WHEN list_contains(list_transform(%1$s[2:], lambda %2$s, %3$s: %2$s IS NOT NULL AND %4$s = %5$d), true) THEN %6$s ELSE %1$s END"
                .formatted(
                    list,
                    value,
                    at,
                    call.call(
                        "$order",
                        call.value(value, element),
                        call.value(list + "[" + at + "]", element)),
                    UNDECIDED,
                    fail(
                        ErrorCode.INVALID_FUNCTION_ARGUMENT,
                        "Cannot order arrays or rows that differ first at a null element")));
  }

  private static boolean isZoned(Type type) {
    return type.is(Kind.TIMESTAMP_WITH_TIME_ZONE) || type.is(Kind.TIME_WITH_TIME_ZONE);
  }

  private static String sortKey(Invocation call) {
    if (call.type(0).is(Kind.UUID)) {
      // Presto sorts a UUID as two signed numbers, the second half first.
      String signed = "translate($0[%d], '0123456789abcdef', '89abcdef01234567') || $0[%d:%d]";
      return signed.formatted(20, 21, 36) + " || " + signed.formatted(1, 2, 18);
    }
    return isZoned(call.type(0))
        ? Zoned.of(Zoned.millis("$0"), ZoneOffset.UTC)
        : NestedCasts.mapParts(call, (part, index) -> sortable(part));
  }

  private static String sortMaps(Invocation call) {
    String mapped = NestedCasts.mapParts(call, (part, index) -> canonical(part));
    return call.type(0).is(Kind.MAP)
        ? "map_from_entries(list_sort(map_entries(" + mapped + ")))"
        : mapped;
  }

  private static String equal(Invocation call) {
    Type type = call.type(0);
    if (type.is(Kind.ROW)) {
      return byField(call, Operators.EQUAL).collect(Collectors.joining(" AND "));
    }
    if (type.is(Kind.MAP)) {
      Function<String, Expr> entries =
          map ->
              call.value(
                  "list_transform(map_entries("
                      + call.print(canonical(call.value(map, type)))
                      + "), lambda #e: struct_pack(f0 := #e.key, f1 := #e.value))",
                  Type.array(Type.row(type.fields())));
      return call.call(Operators.EQUAL, entries.apply("$0"), entries.apply("$1"));
    }
    String verdicts =
        "list_transform($0, lambda #x, #i: coalesce(2 * CAST("
            + byElement(call, Operators.EQUAL)
            + " AS INTEGER), 1))";
    return "CASE WHEN len($0) = len($1) THEN [false, NULL, true][1 + coalesce(list_min("
        + verdicts
        + "), 2)] WHEN len($0) <> len($1) THEN false END";
  }

  private static String ordered(Invocation call, String symbol) {
    String kind = call.type(0).kind().name();
    String failure =
        fail(
            ErrorCode.NOT_SUPPORTED,
            kind
                + " comparison not supported for "
                + (kind.equals("ROW") ? "fields" : "arrays")
                + " with null elements");
    return "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN "
        + call.let(
            order(call),
            order ->
                "CASE WHEN %s = %d THEN %s ELSE %1$s %s 0 END"
                    .formatted(order, UNDECIDED, failure, symbol))
        + " END";
  }

  private static String order(Invocation call) {
    String decided =
        switch (call.type(0).kind()) {
          case ROW ->
              byField(call, "$order")
                  .map(each -> "nullif(" + each + ", 0)")
                  .collect(Collectors.joining(", ", "coalesce(", ", 0)"));
          case ARRAY ->
              "coalesce(list_filter(list_transform(list_slice($0, 1, len($1)), lambda #x, #i: "
                  + byElement(call, "$order")
                  + "), lambda #o: #o <> 0)[1], sign(len($0) - len($1)))";
          default ->
              "CASE WHEN %s THEN -1 WHEN %s THEN 1 ELSE 0 END"
                  .formatted(
                      call.call(Operators.LESS, call.value(0), call.value(1)),
                      call.call(Operators.GREATER, call.value(0), call.value(1)));
        };
    return "CASE WHEN $0 IS NULL OR $1 IS NULL THEN " + UNDECIDED + " ELSE " + decided + " END";
  }

  private static Stream<String> byField(Invocation call, String operator) {
    return IntStream.range(0, call.type(0).fields().size())
        .mapToObj(
            i -> call.call(operator, NestedCasts.field(call, 0, i), NestedCasts.field(call, 1, i)));
  }

  private static String byElement(Invocation call, String operator) {
    Type element = call.type(0).element();
    return call.call(
        operator, call.value("#x", element), call.value("list_extract($1, #i)", element));
  }
}
