package dev.stretto.planner.optimizer;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Counts distinct integers as bits: it groups rows by the word of a bit set that their value falls
 * in, and adds up the words' bits. Where values lie close together, as ids do, the hash table is
 * many times smaller. The answer is exact for any values.
 */
final class DistinctBits {
  private static final double MIN_SHRINKING = 4;

  /** A hash table of fewer values is quick as it is. */
  private static final double MIN_VALUES = 30_000;

  private final Estimator estimator;
  private final Names names;

  DistinctBits(Estimator estimator, Names names) {
    this.estimator = estimator;
    this.names = names;
  }

  PlanNode apply(PlanNode given) {
    PlanNode node = Plans.rewriteInputs(given, this::apply);
    return node instanceof Aggregate aggregate ? rewrite(aggregate).orElse(node) : node;
  }

  private Optional<PlanNode> rewrite(Aggregate node) {
    List<AggregateCall> counts = node.calls().stream().filter(AggregateCall::distinct).toList();
    if (counts.isEmpty()
        || !counts.stream().allMatch(DistinctBits::countsIntegers)
        || !pays(node, counts)) {
      return Optional.empty();
    }
    List<AggregateCall> others = node.calls().stream().filter(call -> !call.distinct()).toList();
    List<Expr> values = counts.stream().map(DistinctBits::counted).toList();
    if (counts.size() == 1) {

      return inWords(node, node.input(), List.of(), values.get(0), counts, others);
    }
    // One grouping serves several counts if each row is repeated for each of them.
    DistinctLists lists = new DistinctLists(counts, names);
    if (lists.count() < counts.size()) {
      return Optional.empty();
    }
    List<Expr> choices = new ArrayList<>();
    for (int i = 0; i < counts.size(); i++) {
      choices.addAll(List.of(lists.isList(i), values.get(i)));
    }
    choices.remove(choices.size() - 2);
    return inWords(
        node,
        lists.repeat(node.input()),
        List.of(lists.number()),
        new Call(Operators.CASE, choices, Type.BIGINT),
        counts.stream().map(lists::overGroups).toList(),
        others.stream().map(lists::overRepeats).toList());
  }

  /**
   * @param totals for each count its output and, if there are several, the filter that picks its
   *     words
   */
  private Optional<PlanNode> inWords(
      Aggregate node,
      PlanNode rows,
      List<Symbol> moreKeys,
      Expr value,
      List<AggregateCall> totals,
      List<AggregateCall> others) {
    Symbol number = names.symbol("number", Type.BIGINT);
    Symbol word = names.symbol("word", Type.BIGINT);
    Symbol bit = names.symbol("bit", Type.BIGINT);
    Symbol bits = names.symbol("bits", Type.BIGINT);
    Map<Symbol, Expr> place = new LinkedHashMap<>();
    place.put(word, FunctionTable.call(Operators.WORD_NUMBER, number));
    place.put(bit, FunctionTable.call(Operators.WORD_BIT, number));
    Expr size = FunctionTable.call(Operators.WORD_SIZE, bits);
    Stream<AggregateCall> sums =
        totals.stream()
            .map(
                total ->
                    new AggregateCall(
                        total.output(),
                        "$total",
                        List.of(size),
                        false,
                        moreKeys.isEmpty() ? null : total.filter(),
                        List.of()));
    return TwoSteps.of(others, names)
        .map(
            steps -> {
              PlanNode words =
                  new Aggregate(
                      Plans.extend(Plans.extend(rows, Map.of(number, value)), place),
                      Stream.of(node.keys(), moreKeys, List.of(word))
                          .flatMap(List::stream)
                          .toList(),
                      Stream.concat(
                              steps.partial().stream(),
                              Stream.of(AggregateCall.of(bits, "bitwise_or_agg", bit)))
                          .toList());
              return steps.finish(
                  new Aggregate(
                      words, node.keys(), Stream.concat(steps.merging().stream(), sums).toList()),
                  node.outputs());
            });
  }

  private static boolean countsIntegers(AggregateCall call) {
    return call.function().equals("count")
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Symbol column
        && column.type().isIntegral();
  }

  /** NULL in a row that the call leaves out. */
  private static Expr counted(AggregateCall call) {
    Expr value = Exprs.cast(call.arguments().get(0), Type.BIGINT);
    Expr filter = call.filter();
    return filter == null
        ? value
        : new Call(
            Operators.CASE, List.of(filter, value, new Literal(Type.BIGINT, null)), Type.BIGINT);
  }

  private boolean pays(Aggregate node, List<AggregateCall> counts) {
    RelationEstimate input = estimator.of(node.input());
    double groups = input.groups(node.keys());
    double values = 0;
    double words = 0;
    for (AggregateCall count : counts) {
      ColumnEstimate column = input.column(count.arguments().get(0));
      if (!column.hasRange()) {
        return false;
      }
      double span = 1 + (column.high() - column.low()) / Operators.WORD_BITS;
      values += Math.min(input.rows(), groups * column.distinct());
      words += Math.min(input.rows(), groups * Math.min(span, column.distinct()));
    }
    return values >= MIN_VALUES && values >= MIN_SHRINKING * words;
  }
}
