package dev.stretto.model.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stretto.model.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed scalar expression. Every coercion is an explicit cast. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Expr {
  Type type();

  /**
   * A column of the plan, or a lambda's parameter. The name is unique in the query and matches
   * {@code [a-z][a-z0-9_]*}.
   */
  record Symbol(String name, Type type) implements Expr {}

  /**
   * A constant of a scalar type, or a NULL of any type.
   *
   * @param text null for NULL. Numbers and booleans as Java prints them (decimals plain), dates as
   *     {@code 2020-01-31}, times as {@code 13:45:00.000}, timestamps as both with a space between,
   *     zoned values with a space and the zone after that, intervals as a count of months or
   *     milliseconds, varbinary as hex.
   */
  record Literal(Type type, @Nullable String text) implements Expr {
    public static final Literal TRUE = new Literal(Type.BOOLEAN, "true");
    public static final Literal FALSE = new Literal(Type.BOOLEAN, "false");
  }

  /** A function of the function table, by its Presto name or one of {@link Operators}. */
  record Call(String function, List<Expr> arguments, Type type) implements Expr {}

  /** An argument of a higher-order function. Its type is its body's. */
  record Lambda(List<Symbol> parameters, Expr body) implements Expr {
    @Override
    public Type type() {
      return body.type();
    }
  }
}
