package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One aggregate, whose result is the output symbol. Arguments read the aggregation's input. */
public record AggregateCall(
    Symbol output,
    String function,
    List<Expr> arguments,
    boolean distinct,
    @Nullable Expr filter,
    List<SortKey> order) {
  public static AggregateCall of(Symbol output, String function, Expr... arguments) {
    return new AggregateCall(output, function, List.of(arguments), false, null, List.of());
  }

  public AggregateCall withArguments(List<Expr> changed) {
    return new AggregateCall(output, function, changed, distinct, filter, order);
  }
}
