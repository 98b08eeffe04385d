package dev.stretto.engine.function;

import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.Function;

/** What is known of an argument when a call is resolved. */
public sealed interface Argument {
  record Value(Type type) implements Argument {}

  /**
   * A lambda that has yet to be typed.
   *
   * @param body gives the body's type for these parameter types; may be asked more than once
   */
  record Lambda(int arity, Function<List<Type>, Type> body) implements Argument {}
}
