package dev.stretto.planner.optimizer;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Aggregate calls split into a step over any share of the rows, and one that merges the shares.
 *
 * @param results each original output, from the merging calls' outputs
 */
public record TwoSteps(
    List<AggregateCall> partial, List<AggregateCall> merging, Map<Symbol, Expr> results) {
  /** Empty unless every call can be split. */
  public static Optional<TwoSteps> of(List<AggregateCall> calls, Names names) {
    Map<Symbol, Expr> replaced = new HashMap<>();
    Map<AggregateCall, AggregateCall> partial = new LinkedHashMap<>();
    Map<AggregateCall, AggregateCall> merging = new LinkedHashMap<>();
    Map<Symbol, Expr> results = new LinkedHashMap<>();
    for (AggregateCall call : calls) {
      AggregateSteps.Split split =
          FunctionTable.split(call, type -> names.symbol(call.output().name(), type)).orElse(null);
      if (split == null) {
        return Optional.empty();
      }
      split.partials().forEach(step -> addOnce(step, partial, replaced));
      split.finals().forEach(step -> addOnce(step, merging, replaced));
      results.put(call.output(), Exprs.substitute(split.result(), replaced));
    }
    return Optional.of(
        new TwoSteps(List.copyOf(partial.values()), List.copyOf(merging.values()), results));
  }

  /** {@code sum(x)} and {@code avg(x)} have a step in common. */
  private static void addOnce(
      AggregateCall step, Map<AggregateCall, AggregateCall> steps, Map<Symbol, Expr> replaced) {
    AggregateCall call =
        step.withArguments(
            step.arguments().stream()
                .map(argument -> Exprs.substitute(argument, replaced))
                .toList());
    Symbol anonymous = new Symbol("any", call.output().type());
    AggregateCall signature =
        new AggregateCall(
            anonymous,
            call.function(),
            call.arguments(),
            call.distinct(),
            call.filter(),
            call.order());
    boolean shareable =
        call.arguments().stream().allMatch(Effects::isMovable)
            && (call.filter() == null || call.filter() instanceof Symbol);
    replaced.put(
        call.output(), steps.computeIfAbsent(shareable ? signature : call, key -> call).output());
  }

  /** The original aggregate's outputs, from those of the merging one. */
  public PlanNode finish(PlanNode merged, List<Symbol> outputs) {
    return new PlanNode.Project(
        merged,
        outputs,
        outputs.stream().map(output -> Exprs.substitute(output, results)).toList());
  }
}
