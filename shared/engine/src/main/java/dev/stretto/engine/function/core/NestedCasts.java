package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.type.Type;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Casts of arrays, maps and rows, part by part. */
final class NestedCasts extends Chapter {
  NestedCasts() {
    super("Conversion");
    cast("(T) -> U", NestedCasts::convert).when(types -> isCastable(types.get(0), types.get(1)));
  }

  /** Rebuilds the first argument, changing each part given the index of its type's field. */
  static String mapParts(Invocation call, BiFunction<Expr, Integer, Expr> change) {
    Type type = call.type(0);
    BiFunction<String, Integer, String> each =
        (list, index) ->
            "list_transform("
                + list
                + ", lambda #p: "
                + call.print(change.apply(call.value("#p", type.fields().get(index).type()), index))
                + ")";
    return switch (type.kind()) {
      case ARRAY -> each.apply("$0", 0);
      case MAP ->
          "map(" + each.apply("map_keys($0)", 0) + ", " + each.apply("map_values($0)", 1) + ")";
      default ->
          IntStream.range(0, type.fields().size())
              .mapToObj(
                  i -> SqlText.field(i) + " := " + call.print(change.apply(field(call, 0, i), i)))
              .collect(
                  Collectors.joining(", ", "CASE WHEN $0 IS NOT NULL THEN struct_pack(", ") END"));
    };
  }

  static Expr field(Invocation call, int argument, int index) {
    return call.value(
        "struct_extract($" + argument + ", '" + SqlText.field(index) + "')",
        call.type(argument).fields().get(index).type());
  }

  private static boolean isCastable(Type from, Type to) {
    return from.kind() == to.kind()
        && !from.fields().isEmpty()
        && from.fields().size() == to.fields().size()
        && IntStream.range(0, from.fields().size())
            .allMatch(
                i -> FunctionTable.canCast(from.fields().get(i).type(), to.fields().get(i).type()));
  }

  private static String convert(Invocation call) {
    return isPlain(call.type(0), call.resultType())
        ? "$0"
        : mapParts(
            call, (part, index) -> Exprs.cast(part, call.resultType().fields().get(index).type()));
  }

  /** Whether DuckDB's own cast is Presto's for every part. */
  private static boolean isPlain(Type from, Type to) {
    if (!from.fields().isEmpty() && from.kind() == to.kind()) {
      return IntStream.range(0, from.fields().size())
          .allMatch(i -> isPlain(from.fields().get(i).type(), to.fields().get(i).type()));
    }
    return Coercions.canCoerce(from, to)
        && (from.kind() == to.kind() || (from.isNumeric() && !from.is(Type.Kind.DECIMAL)));
  }
}
