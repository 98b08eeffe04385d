package dev.stretto.catalog.files.format;

import dev.stretto.engine.type.Coercions;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the type that holds a column's values from every file. */
public final class TypeUnion {
  private TypeUnion() {}

  /** Rows are matched by field name. If no type holds both, the first stands. */
  public static Type of(Type first, Type second) {
    if (first.equals(second) || second.is(Kind.UNKNOWN)) {
      return first;
    }
    if (first.is(Kind.UNKNOWN)) {
      return second;
    }
    if (first.fields().isEmpty() && second.fields().isEmpty()) {
      return first.isNumeric() && second.isNumeric() && (first.isFloating() || second.isFloating())
          ? Type.DOUBLE
          : Coercions.commonSuperType(first, second).orElse(first);
    }
    if (first.kind() != second.kind()) {
      return first;
    }
    return switch (first.kind()) {
      case ARRAY -> Type.array(of(first.element(), second.element()));
      case MAP -> Type.map(of(first.key(), second.key()), of(first.value(), second.value()));
      default -> rows(first, second);
    };
  }

  private static Type rows(Type first, Type second) {
    Map<String, Type> fields = new LinkedHashMap<>();
    for (Type row : List.of(first, second)) {
      for (int i = 0; i < row.fields().size(); i++) {
        fields.merge(Names.field(row, i), row.fields().get(i).type(), TypeUnion::of);
      }
    }
    return Type.row(
        fields.entrySet().stream()
            .map(field -> new Type.Field(field.getKey(), field.getValue()))
            .toList());
  }

  /** What is NULL in every file becomes varchar. */
  public static Type known(Type type) {
    return type.is(Kind.UNKNOWN)
        ? Type.VARCHAR
        : new Type(
            type.kind(),
            type.precision(),
            type.scale(),
            type.fields().stream()
                .map(field -> new Type.Field(field.name(), known(field.type())))
                .toList());
  }
}
