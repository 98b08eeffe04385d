package dev.stretto.engine.function;

import org.jspecify.annotations.Nullable;

/** A function that DuckDB calls back into Java for. */
public record JavaFunction(String header, Body body) {
  /** Called for each row, from many threads. */
  @FunctionalInterface
  public interface Body {
    /** Returns a Boolean, a Number, a String or null. */
    @Nullable Object apply(Arguments arguments);
  }

  /** One row's arguments, none of them NULL. */
  public interface Arguments {
    boolean bool(int position);

    long bigint(int position);

    /** A double or a real. */
    double number(int position);

    String text(int position);
  }
}
