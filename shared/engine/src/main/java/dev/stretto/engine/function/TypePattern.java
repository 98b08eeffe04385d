package dev.stretto.engine.function;

import dev.stretto.model.type.Type.Kind;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A type in a signature. */
sealed interface TypePattern {
  record Variable(String name, boolean orderable) implements TypePattern {
    @Override
    public String toString() {
      return name;
    }
  }

  /** Sizes are numbers or names. A sized kind with none matches any size. */
  record Named(Kind kind, List<String> sizes, List<TypePattern> children) implements TypePattern {
    @Override
    public String toString() {
      List<?> parameters = sizes.isEmpty() ? children : sizes;
      return kind.sqlName() + (parameters.isEmpty() ? "" : list(parameters.stream()));
    }
  }

  record Lambda(List<TypePattern> parameters, TypePattern result) implements TypePattern {
    @Override
    public String toString() {
      return "function" + list(Stream.concat(parameters.stream(), Stream.of(result)));
    }
  }

  private static String list(Stream<?> items) {
    return items.map(Object::toString).collect(Collectors.joining(",", "(", ")"));
  }
}
