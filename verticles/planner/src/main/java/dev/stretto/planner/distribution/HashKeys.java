package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Unary;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.RelationEstimate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Chooses what to hash the input of each aggregate and window by. Any of its keys would do, so it
 * takes those that the operator above can use too, and one exchange serves both.
 */
final class HashKeys {
  /** Fewer values than this for each task would spread unevenly. */
  private static final int MIN_VALUES_PER_TASK = 100;

  private final Map<PlanNode, List<Symbol>> chosen = new IdentityHashMap<>();

  /** For each shared subplan, those of its columns that all its uses with a wish could use. */
  private final Map<Integer, List<Symbol>> sharedWishes = new HashMap<>();

  private final Estimator estimator;
  private final int tasks;

  HashKeys(PlanNode root, Estimator estimator, int tasks) {
    this.estimator = estimator;
    this.tasks = tasks;
    visit(root, List.of());
  }

  /** Some or all of the keys. */
  List<Symbol> of(PlanNode node, List<Symbol> keys) {
    return chosen.getOrDefault(node, keys);
  }

  /** Columns of the shared subplan: what its uses join or group by, if they agree. */
  List<Symbol> of(Shared use) {
    List<Symbol> wished = sharedWishes.getOrDefault(use.id(), List.of());
    return spreadsEvenly(use.input(), wished) ? wished : spreading(use.input());
  }

  /** The column that spreads the node's rows most evenly, if it has any. */
  List<Symbol> spreading(PlanNode node) {
    RelationEstimate estimate = estimator.of(node);
    return node.outputs().stream()
        .max(Comparator.comparingDouble(symbol -> estimate.groups(List.of(symbol))))
        .stream()
        .toList();
  }

  /** Chooses for an operator whose output would best be hashed by the wished columns. */
  void choose(Unary node, List<Symbol> keys, List<Symbol> wished) {
    List<Symbol> common = wished.stream().filter(keys::contains).distinct().toList();
    chosen.put(node, spreadsEvenly(node.input(), common) ? common : keys);
  }

  private void visit(PlanNode node, List<Symbol> wished) {
    if (node instanceof Aggregate aggregate) {
      visitGrouping(aggregate, aggregate.keys(), wished);
    } else if (node instanceof Window window) {
      visitGrouping(window, window.partitionBy(), wished);
    } else if (node instanceof Join join) {
      visit(join.left(), join.keys().stream().map(JoinKey::left).toList());
      visit(join.right(), join.keys().stream().map(JoinKey::right).toList());
    } else if (node instanceof Project project) {
      visit(
          project.input(),
          wished.stream()
              .map(Plans.definitions(project)::get)
              .filter(Symbol.class::isInstance)
              .map(Symbol.class::cast)
              .toList());
    } else if (node instanceof Union union) {
      List<Symbol> keys = wished.stream().distinct().toList();
      chosen.put(union, spreadsEvenly(union, keys) ? keys : List.of());
      union.inputs().forEach(branch -> visit(branch, List.of()));
    } else if (node instanceof Shared shared) {
      visitShared(shared, wished);
    } else {
      node.inputs().forEach(input -> visit(input, node instanceof Filter ? wished : List.of()));
    }
  }

  private void visitGrouping(Unary node, List<Symbol> keys, List<Symbol> wished) {
    choose(node, keys, wished);
    visit(node.input(), of(node, keys));
  }

  private void visitShared(Shared use, List<Symbol> wished) {
    if (!sharedWishes.containsKey(use.id())) {
      visit(use.input(), List.of());
    }
    List<Symbol> columns =
        wished.stream()
            .distinct()
            .map(Plans.pair(use.outputs(), use.input().outputs())::get)
            .toList();
    sharedWishes.merge(
        use.id(),
        columns,
        (earlier, later) ->
            earlier.isEmpty() || later.isEmpty()
                ? Stream.concat(earlier.stream(), later.stream()).toList()
                : earlier.stream().filter(later::contains).toList());
  }

  boolean spreadsEvenly(PlanNode node, List<Symbol> keys) {
    return estimator.of(node).groups(keys) >= (double) MIN_VALUES_PER_TASK * tasks;
  }
}
