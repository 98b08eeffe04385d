package dev.stretto.planner.subquery;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the small expressions that rewrites are made of. */
public final class Forms {
  public static final Literal ZERO = bigint(0);
  public static final Literal ONE = bigint(1);

  private Forms() {}

  public static Literal bigint(long value) {
    return new Literal(Type.BIGINT, Long.toString(value));
  }

  public static Literal integer(int value) {
    return new Literal(Type.INTEGER, Integer.toString(value));
  }

  public static Literal varchar(@Nullable String value) {
    return new Literal(Type.VARCHAR, value);
  }

  public static Literal nullOf(Type type) {
    return new Literal(type, null);
  }

  public static Expr not(Expr value) {
    return Exprs.predicate(Operators.NOT, value);
  }

  public static Expr isNull(Expr value) {
    return Exprs.predicate(Operators.IS_NULL, value);
  }

  public static Expr equal(Expr left, Expr right) {
    return Exprs.predicate(Operators.EQUAL, left, right);
  }

  /** IS NOT DISTINCT FROM. */
  static Expr alike(Expr left, Expr right) {
    return not(Exprs.predicate(Operators.DISTINCT_FROM, left, right));
  }

  /** Tells the two zeros apart. */
  public static Expr bits(Expr floating) {
    return new Call(Operators.BITS, List.of(floating), Type.BIGINT);
  }

  public static Expr greater(Expr left, Expr right) {
    return Exprs.predicate(Operators.GREATER, left, right);
  }

  public static Expr or(Expr left, Expr right) {
    return Exprs.predicate(Operators.OR, left, right);
  }

  public static Expr and(Expr left, Expr right) {
    return Exprs.predicate(Operators.AND, left, right);
  }

  /** Pairs of condition and result, then the default. */
  public static Expr when(Expr... parts) {
    return new Call(Operators.CASE, List.of(parts), parts[1].type());
  }

  public static Expr coalesce(Expr first, Expr second) {
    return new Call(Operators.COALESCE, List.of(first, second), first.type());
  }

  public static Expr field(Expr row, int index) {
    return new Call(
        Operators.FIELD, List.of(row, integer(index)), row.type().fields().get(index).type());
  }

  public static Expr fail(ErrorCode code, String message, Type type) {
    return new Call(Operators.FAIL, List.of(varchar(code.name()), varchar(message)), type);
  }

  /** The aggregate's value over any group, given its value as an outer join leaves it. */
  public static Expr orEmptyValue(AggregateCall call, Expr joined) {
    return switch (call.function()) {
      case "count", "count_if", "approx_distinct" -> coalesce(joined, ZERO);
      case "entropy" -> coalesce(joined, new Literal(Type.DOUBLE, "0.0"));
      default -> joined;
    };
  }
}
