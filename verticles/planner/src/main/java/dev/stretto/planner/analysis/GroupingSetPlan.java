package dev.stretto.planner.analysis;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Names;
import dev.stretto.planner.subquery.Renamer;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Aggregates by several grouping sets in one pass: each row is repeated once for each set, with the
 * set's number and with NULL in the keys that the set lacks.
 */
final class GroupingSetPlan {
  private final List<List<Symbol>> sets;
  private final Names names;
  private final Symbol number;
  private final Map<Symbol, Symbol> outputs = new LinkedHashMap<>();

  GroupingSetPlan(List<List<Symbol>> sets, Names names) {
    this.sets = sets;
    this.names = names;
    this.number = names.symbol("grouping_set", Type.INTEGER);
    sets.stream()
        .flatMap(List::stream)
        .forEach(
            key ->
                outputs.computeIfAbsent(
                    key, same -> setsWith(key).size() == sets.size() ? key : names.like(key)));
  }

  /** The column that holds the key after the aggregation. */
  Symbol output(Symbol key) {
    return outputs.getOrDefault(key, key);
  }

  /** The value of GROUPING(): one bit for each key, set where the row's grouping set lacks it. */
  Expr grouping(List<Symbol> keys, Type type) {
    List<Expr> parts = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      long bits = 0;
      for (Symbol key : keys) {
        bits = bits << 1 | (sets.get(set).contains(key) ? 0 : 1);
      }
      if (set < sets.size() - 1) {
        parts.add(Forms.equal(number, Forms.integer(set)));
      }
      parts.add(new Literal(type, Long.toString(bits)));
    }
    return parts.size() == 1 ? parts.get(0) : Forms.when(parts.toArray(Expr[]::new));
  }

  PlanNode aggregate(PlanNode input, List<AggregateCall> calls) {
    if (sets.size() == 1) {
      return new Aggregate(input, List.copyOf(outputs.keySet()), counted(outputs.keySet(), calls));
    }
    List<AggregateSteps.Split> splits =
        calls.stream()
            .flatMap(
                call -> FunctionTable.split(call, type -> names.symbol("partial", type)).stream())
            .toList();
    // A collection would shrink by nothing, and would lose the order of its rows.
    boolean collects =
        calls.stream()
            .anyMatch(
                call ->
                    FunctionTable.isOrderSensitive(call.function())
                        && !call.output().type().fields().isEmpty());
    if (splits.size() < calls.size() || outputs.isEmpty() || collects) {
      return bySets(input, calls);
    }
    // Aggregating by all the keys first leaves far fewer rows to repeat.
    PlanNode finest =
        new Aggregate(
            input,
            List.copyOf(outputs.keySet()),
            splits.stream().flatMap(split -> split.partials().stream()).toList());
    Map<Symbol, Expr> results = new LinkedHashMap<>();
    for (int i = 0; i < calls.size(); i++) {
      results.put(calls.get(i).output(), Forms.orEmptyValue(calls.get(i), splits.get(i).result()));
    }
    List<AggregateCall> finals = splits.stream().flatMap(split -> split.finals().stream()).toList();
    finals.forEach(call -> results.remove(call.output()));
    return Plans.extend(bySets(finest, finals), results);
  }

  private PlanNode bySets(PlanNode input, List<AggregateCall> calls) {
    List<List<Expr>> numbers =
        IntStream.range(0, sets.size()).mapToObj(set -> List.<Expr>of(Forms.integer(set))).toList();
    Map<Symbol, Expr> masked = new LinkedHashMap<>();
    outputs.forEach(
        (key, output) -> {
          if (!output.equals(key)) {
            Expr inSet =
                new Call(
                    Operators.IN, Subplans.concat(List.of(number), setsWith(key)), Type.BOOLEAN);
            masked.put(output, Forms.when(inSet, key, Forms.nullOf(key.type())));
          }
        });
    PlanNode repeated =
        Plans.extend(Subplans.cross(input, new Values(List.of(number), numbers)), masked);
    List<Symbol> keys = Subplans.concat(outputs.values(), List.of(number));
    return sets.stream().anyMatch(List::isEmpty)
        ? withGrandTotals(repeated, keys, calls)
        : new Aggregate(repeated, keys, calls);
  }

  /**
   * An empty set has a row even with no input, so it gets a filler row that no aggregate counts.
   */
  private PlanNode withGrandTotals(
      PlanNode repeated, List<Symbol> keys, List<AggregateCall> calls) {
    Symbol real = names.symbol("real", Type.BOOLEAN);
    List<Symbol> columns = Subplans.concat(repeated.outputs(), List.of(real));
    List<List<Expr>> fillers =
        IntStream.range(0, sets.size())
            .filter(set -> sets.get(set).isEmpty())
            .mapToObj(
                set ->
                    columns.stream()
                        .<Expr>map(
                            column ->
                                column.equals(number)
                                    ? Forms.integer(set)
                                    : Forms.nullOf(column.type()))
                        .toList())
            .toList();
    PlanNode rows = Renamer.copy(Plans.extend(repeated, Map.of(real, Literal.TRUE)), names);
    List<AggregateCall> filtered =
        calls.stream()
            .map(
                call ->
                    new AggregateCall(
                        call.output(),
                        call.function(),
                        call.arguments(),
                        call.distinct(),
                        call.filter() == null ? real : Forms.and(real, call.filter()),
                        call.order()))
            .toList();
    return new Aggregate(
        new Union(List.of(rows, new Values(names.like(columns), fillers)), columns),
        keys,
        filtered);
  }

  /** An aggregation needs a key or a call. */
  private List<AggregateCall> counted(Set<Symbol> keys, List<AggregateCall> calls) {
    return keys.isEmpty() && calls.isEmpty()
        ? List.of(AggregateCall.of(names.symbol("count", Type.BIGINT), "count"))
        : calls;
  }

  private List<Expr> setsWith(Symbol key) {
    return IntStream.range(0, sets.size())
        .filter(set -> sets.get(set).contains(key))
        .<Expr>mapToObj(Forms::integer)
        .toList();
  }
}
