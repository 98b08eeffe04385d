package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.JsonText;
import dev.stretto.engine.function.library.eval.JsonValues;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Casts to and from JSON. Nested types are taken one level at a time. */
final class JsonCasts extends LibraryChapter {
  JsonCasts() {
    super("JSON");
    cast("(T) -> json", call -> toJson(call, "$0", call.type(0)))
        .when(types -> converts(types.get(0), true))
        .neverFails();
    cast("(json) -> T", call -> fromJson(call, source(call), call.resultType()))
        .when(types -> converts(types.get(1), false));
    cast("(T) -> U", JsonCasts::refuse)
        .when(
            types ->
                types.contains(Type.JSON)
                    && types.stream().anyMatch(type -> !type.fields().isEmpty()));
    helper("java_json_copy(varchar) -> varchar", a -> JsonText.compact(a.text(0)));
    helper("java_json_quote(varchar) -> varchar", a -> JsonText.quote(a.text(0)));
    helper("java_json_varchar(varchar) -> varchar", a -> JsonValues.toVarchar(a.text(0)));
    helper("java_json_boolean(varchar) -> boolean", a -> JsonValues.toBoolean(a.text(0)));
    helper("java_json_double(varchar) -> double", a -> JsonValues.toDouble(a.text(0)));
    helper(
        "java_json_integer(varchar, varchar, bigint) -> bigint",
        a -> JsonValues.toInteger(a.text(0), a.text(1), a.bigint(2)));
    helper(
        "java_json_decimal(varchar, bigint, bigint) -> varchar",
        a -> JsonValues.toDecimal(a.text(0), a.bigint(1), a.bigint(2)));
    helper(
        "java_json_elements(varchar, varchar) -> varchar",
        a -> JsonValues.elements(a.text(0), a.text(1)));
    helper(
        "java_json_entries(varchar, varchar) -> varchar",
        a -> JsonValues.entries(a.text(0), a.text(1)));
    helper(
        "java_json_fields(varchar, varchar, varchar) -> varchar",
        a -> JsonValues.fields(a.text(0), a.text(1), a.text(2)));
  }

  private static String refuse(Invocation call) {
    throw new StrettoException(
        ErrorCode.INVALID_CAST_ARGUMENT,
        "Cannot cast " + call.type(0) + " to " + call.resultType());
  }

  /** Presto reads a column's text straight into a nested type, so keys keep their order. */
  private static String source(Invocation call) {
    return call.argument(0) instanceof Call parse
            && parse.function().equals("json_parse")
            && !call.resultType().fields().isEmpty()
            && !Exprs.symbols(parse).isEmpty()
        ? call.print(parse.arguments().get(0))
        : "$0";
  }

  private static boolean converts(Type type, boolean toJson) {
    return switch (type.kind()) {
      case JSON -> true;
      case DATE, TIMESTAMP, UNKNOWN -> toJson;
      case MAP -> isKey(type.key()) && converts(type.value(), toJson);
      case ARRAY, ROW -> type.fields().stream().allMatch(field -> converts(field.type(), toJson));
      default -> isKey(type);
    };
  }

  private static boolean isKey(Type type) {
    return type.isNumeric()
        || type.is(Kind.VARCHAR)
        || type.is(Kind.BOOLEAN)
        || type.is(Kind.UNKNOWN);
  }

  /** SQL for the value's JSON text; NULL for NULL. */
  private static String toJson(Invocation call, String value, Type type) {
    ListSql lists = new ListSql(call);
    return switch (type.kind()) {
      case JSON -> value;
      case ARRAY ->
          enclose(
              value,
              "[]",
              ListSql.join(
                  lists.transform(value, each -> member(call, each, type.element())), "','"));
      case MAP -> enclose(value, "{}", ListSql.join(sortedEntries(call, value, type), "','"));
      case ROW ->
          enclose(
              value,
              "[]",
              IntStream.range(0, type.fields().size())
                  .mapToObj(
                      i ->
                          member(
                              call,
                              "struct_extract(" + value + ", '" + SqlText.field(i) + "')",
                              type.fields().get(i).type()))
                  .collect(Collectors.joining(" || ',' || ")));
      case VARCHAR, DATE, TIMESTAMP -> quoted(text(call, value, type));
      case REAL, DOUBLE ->
          choose(
              "isfinite(" + value + ")", text(call, value, type), quoted(text(call, value, type)));
      default -> text(call, value, type);
    };
  }

  private static String sortedEntries(Invocation call, String map, Type type) {
    ListSql lists = new ListSql(call);
    String entries =
        lists.transform(
            "map_entries(" + map + ")",
            entry ->
                "[%s, %s]"
                    .formatted(
                        text(call, entry + ".key", type.key()),
                        member(call, entry + ".value", type.value())));
    return lists.transform(
        "list_sort(" + entries + ")", pair -> quoted(pair + "[1]") + " || ':' || " + pair + "[2]");
  }

  private static String member(Invocation call, String value, Type type) {
    return "coalesce(" + toJson(call, value, type) + ", 'null')";
  }

  private static String enclose(String value, String brackets, String members) {
    return "CASE WHEN %s IS NOT NULL THEN '%c' || %s || '%c' END"
        .formatted(value, brackets.charAt(0), members, brackets.charAt(1));
  }

  private static String text(Invocation call, String value, Type type) {
    return call.cast(value, type, Type.VARCHAR);
  }

  private static String quoted(String text) {
    return "java_json_quote(" + text + ")";
  }

  private static String fromJson(Invocation call, String json, Type type) {
    String operands = json + ", " + SqlText.string(type.toString());
    String sql =
        switch (type.kind()) {
          case JSON -> "java_json_copy(" + json + ")";
          case VARCHAR -> "java_json_varchar(" + json + ")";
          case BOOLEAN -> "java_json_boolean(" + json + ")";
          case REAL, DOUBLE -> call.cast("java_json_double(" + json + ")", Type.DOUBLE, type);
          case DECIMAL ->
              "java_json_decimal(%s, %d, %d)".formatted(json, type.precision(), type.scale());
          case ARRAY -> each(call, strings("java_json_elements(" + operands + ")"), type.element());
          case MAP ->
              call.let(
                  strings("java_json_entries(" + operands + ")"),
                  entries -> map(call, entries, type));
          case ROW ->
              call.let(
                  strings("java_json_fields(" + operands + ", " + fieldNames(type) + ")"),
                  fields -> row(call, fields, type));
          default -> "java_json_integer(" + operands + ", " + BitwiseFunctions.bits(type) + ")";
        };
    return SqlText.cast(sql, type);
  }

  private static String each(Invocation call, String list, Type type) {
    return new ListSql(call).transform(list, member -> fromJson(call, member, type));
  }

  private static String map(Invocation call, String entries, Type type) {
    return "map(%s, %s)"
        .formatted(
            each(call, ListSql.alternate(entries, 1), type.key()),
            each(call, ListSql.alternate(entries, 2), type.value()));
  }

  private static String row(Invocation call, String fields, Type type) {
    return IntStream.range(0, type.fields().size())
        .mapToObj(
            i ->
                fromJson(
                    call,
                    "nullif(" + fields + "[" + (i + 1) + "], '')",
                    type.fields().get(i).type()))
        .collect(
            Collectors.joining(", ", "CASE WHEN " + fields + " IS NOT NULL THEN row(", ") END"));
  }

  private static String fieldNames(Type row) {
    return SqlText.string(
        JsonText.write(
            row.fields().stream()
                .map(field -> Objects.requireNonNullElse(field.name(), "").toLowerCase(Locale.ROOT))
                .toList()));
  }
}
