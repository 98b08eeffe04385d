package dev.stretto.planner.distribution;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.planner.distribution.Exchanges.Use;
import dev.stretto.planner.optimizer.DistinctLists;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.Names;
import dev.stretto.planner.optimizer.TwoSteps;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Brings the rows of each group together, after reducing them where they are if that pays. */
final class AggregatePlacement {
  /** A partial step that would keep more than this share of its rows is left out. */
  private static final double MAX_SHARE_KEPT = 0.45;

  private final Estimator estimator;
  private final Sizing sizing;
  private final Exchanges exchanges;
  private final HashKeys hashKeys;
  private final Names names;

  AggregatePlacement(
      Estimator estimator, Sizing sizing, Exchanges exchanges, HashKeys hashKeys, Names names) {
    this.hashKeys = hashKeys;
    this.estimator = estimator;
    this.sizing = sizing;
    this.exchanges = exchanges;
    this.names = names;
  }

  /** The part with rows that agree on an operator's keys in one task. */
  Part group(Part part, PlanNode operator, List<Symbol> keys) {
    return part.groupedBy(keys)
        .orElseGet(
            () ->
                keys.isEmpty() || sizing.isSmall(part.size())
                    ? exchanges.gather(part, Use.STREAM)
                    : exchanges.hash(part, hashKeys.of(operator, keys), Use.WAIT));
  }

  Part place(Aggregate node, Part input) {
    if (input.groupedBy(node.keys()).isEmpty()) {
      Optional<Part> stepped =
          node.calls().stream().anyMatch(AggregateCall::distinct)
              ? distinctFirst(node, input)
              : partialFirst(node, input);
      if (stepped.isPresent()) {
        return stepped.get();
      }
    }
    Part grouped = group(input, node, node.keys());
    return grouped.under(node.withInput(grouped.node()), estimator.size(node));
  }

  private Optional<Part> partialFirst(Aggregate node, Part input) {
    return TwoSteps.of(node.calls(), names)
        .flatMap(
            steps ->
                reduce(new Aggregate(node.input(), node.keys(), steps.partial(), true), input)
                    .map(
                        partial -> {
                          Part grouped = group(partial, node, node.keys());
                          Part merged =
                              grouped.under(
                                  new Aggregate(grouped.node(), node.keys(), steps.merging()),
                                  estimator.size(node));
                          return finished(merged, node, steps);
                        }));
  }

  /** The input after a partial aggregate, unless each task would see few rows of a group. */
  Optional<Part> reduce(Aggregate partial, Part input) {
    Estimate whole = estimator.size(partial);
    double groups = sizing.isSmall(input.size()) ? whole.rows() : hopedGroups(partial);
    if (!partial.keys().isEmpty()
        && groups * copies(groups, input) > MAX_SHARE_KEPT * input.size().rows()) {
      return Optional.empty();
    }
    return Optional.of(
        input.under(partial.withInput(input.node()), whole.times(copies(whole.rows(), input))));
  }

  /** In how many tasks each group has rows. */
  private double copies(double groups, Part input) {
    return -Math.expm1(-input.size().rows() / sizing.tasks() / groups) * sizing.tasks();
  }

  /**
   * Halfway between independent keys and keys that all follow from one. Keys are often correlated,
   * and a needless partial step costs much less than a needless shuffle.
   */
  private double hopedGroups(Aggregate node) {
    double fewest =
        node.keys().stream()
            .mapToDouble(key -> estimator.of(node.input()).groups(List.of(key)))
            .max()
            .orElse(1);
    return Math.min(estimator.rows(node), Math.sqrt(fewest * estimator.rows(node)));
  }

  /**
   * Groups by the keys and the distinct calls' columns first, which spreads the work even when
   * there are few keys. The other calls ride along as partial steps.
   */
  private Optional<Part> distinctFirst(Aggregate node, Part input) {
    List<AggregateCall> distinct = node.calls().stream().filter(AggregateCall::distinct).toList();
    if (!distinct.stream().allMatch(AggregatePlacement::readsPlainColumns)) {
      return Optional.empty();
    }
    List<AggregateCall> plain = node.calls().stream().filter(call -> !call.distinct()).toList();
    if (distinct.stream().map(call -> Set.copyOf(call.arguments())).distinct().count() == 1) {
      List<Symbol> columns = distinct.get(0).arguments().stream().map(Symbol.class::cast).toList();
      List<AggregateCall> overGroups =
          distinct.stream()
              .map(
                  call ->
                      new AggregateCall(
                          call.output(), call.function(), call.arguments(), false, null, List.of()))
              .toList();
      return TwoSteps.of(plain, names).map(steps -> twice(node, input, columns, steps, overGroups));
    }
    if (hashKeys.spreadsEvenly(node.input(), node.keys())) {
      return Optional.empty();
    }
    DistinctLists lists = new DistinctLists(distinct, names);
    Part repeated = input.under(lists.repeat(input.node()), input.size().times(lists.count()));
    return TwoSteps.of(plain.stream().map(lists::overRepeats).toList(), names)
        .map(
            steps ->
                twice(
                    new Aggregate(lists.repeat(node.input()), node.keys(), node.calls()),
                    repeated,
                    lists.keys(),
                    steps,
                    distinct.stream().map(lists::overGroups).toList()));
  }

  private Part twice(
      Aggregate node,
      Part input,
      List<Symbol> moreKeys,
      TwoSteps steps,
      List<AggregateCall> overGroups) {
    Aggregate inner =
        new Aggregate(
            node.input(),
            Stream.concat(node.keys().stream(), moreKeys.stream()).distinct().toList(),
            steps.partial());
    hashKeys.choose(inner, inner.keys(), hashKeys.of(node, node.keys()));
    Aggregate outer =
        new Aggregate(
            inner,
            node.keys(),
            Stream.concat(steps.merging().stream(), overGroups.stream()).toList());
    return finished(place(outer, place(inner, input)), node, steps);
  }

  private static boolean readsPlainColumns(AggregateCall call) {
    return call.filter() == null
        && call.order().isEmpty()
        && call.arguments().stream().allMatch(Symbol.class::isInstance);
  }

  private Part finished(Part merged, Aggregate original, TwoSteps steps) {
    return merged.under(steps.finish(merged.node(), original.outputs()), estimator.size(original));
  }
}
