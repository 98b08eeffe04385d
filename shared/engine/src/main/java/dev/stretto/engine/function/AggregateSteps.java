package dev.stretto.engine.function;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the calls into which one aggregate splits. */
public final class AggregateSteps {
  /**
   * An aggregate as two steps.
   *
   * @param partials read the original input
   * @param finals read the partial calls' outputs
   * @param result computes the original output from the final calls' outputs; often just one of
   *     them
   */
  public record Split(List<AggregateCall> partials, List<AggregateCall> finals, Expr result) {}

  private final AggregateCall call;
  private final Function<Type, Symbol> newSymbol;
  private final List<AggregateCall> partials;
  private final List<AggregateCall> finals;

  AggregateSteps(AggregateCall call, Function<Type, Symbol> newSymbol) {
    this(call, newSymbol, new ArrayList<>(), new ArrayList<>());
  }

  private AggregateSteps(
      AggregateCall call,
      Function<Type, Symbol> newSymbol,
      List<AggregateCall> partials,
      List<AggregateCall> finals) {
    this.call = call;
    this.newSymbol = newSymbol;
    this.partials = partials;
    this.finals = finals;
  }

  public int size() {
    return call.arguments().size();
  }

  public Expr argument(int position) {
    return call.arguments().get(position);
  }

  public Type resultType() {
    return call.output().type();
  }

  /** The original call, as a partial one. */
  public Symbol partial() {
    return partial(call.function(), call.arguments().toArray(Expr[]::new));
  }

  public Symbol partial(String function, Expr... arguments) {
    return add(partials, function, List.of(arguments), call.filter());
  }

  /** Splits an aggregate that can merge its own results. */
  public Symbol twice() {
    return merge(call.function(), partial());
  }

  /** The parts' arrays as one array; NULL if every part's is. */
  public Symbol concatenate(Expr arrays) {
    return merge("$concatenate", arrays);
  }

  /** Adds the steps of another aggregate over the same rows, and returns its result. */
  public Expr of(String function, Expr... arguments) {
    Resolved resolved = FunctionTable.resolveFor(function, List.of(arguments));
    AggregateCall other =
        new AggregateCall(
            new Symbol(function, resolved.result()),
            function,
            FunctionTable.coerce(resolved, List.of(arguments)),
            false,
            call.filter(),
            List.of());
    return resolved
        .declaration()
        .splitter()
        .orElseThrow()
        .split(new AggregateSteps(other, newSymbol, partials, finals));
  }

  /** Adds a final call. */
  public Symbol merge(String function, Expr... arguments) {
    return add(finals, function, List.of(arguments), null);
  }

  Split run(Declaration.Splitter splitter) {
    Expr result = splitter.split(this);
    return new Split(List.copyOf(partials), List.copyOf(finals), result);
  }

  private Symbol add(
      List<AggregateCall> step, String function, List<Expr> arguments, @Nullable Expr filter) {
    Resolved resolved = FunctionTable.resolveFor(function, arguments);
    Symbol output = newSymbol.apply(resolved.result());
    step.add(
        new AggregateCall(
            output, function, FunctionTable.coerce(resolved, arguments), false, filter, List.of()));
    return output;
  }
}
