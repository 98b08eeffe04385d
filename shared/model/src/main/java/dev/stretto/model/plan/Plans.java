package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Builds and rewrites plan nodes. */
public final class Plans {
  private Plans() {}

  public static PlanNode filter(PlanNode input, Collection<Expr> conjuncts) {
    return conjuncts.isEmpty()
        ? input
        : new Filter(input, Exprs.and(List.copyOf(new LinkedHashSet<>(conjuncts))));
  }

  /** Exactly these columns of the input, in this order. */
  public static PlanNode select(PlanNode input, List<Symbol> columns) {
    return project(input, columns, columns);
  }

  /** A projection, left out if it does nothing and merged into one beneath if it only renames. */
  public static PlanNode project(
      PlanNode input, List<Symbol> outputs, List<? extends Expr> values) {
    if (outputs.equals(values) && outputs.equals(input.outputs())) {
      return input;
    }
    if (input instanceof Project inner
        && values.stream().allMatch(Symbol.class::isInstance)
        && Set.copyOf(values).size() == values.size()) {
      Map<Symbol, Expr> definitions = definitions(inner);
      return project(
          inner.input(),
          outputs,
          values.stream().map(value -> Exprs.substitute(value, definitions)).toList());
    }
    return new Project(input, outputs, List.copyOf(values));
  }

  /** The input's columns and some more. */
  public static PlanNode extend(PlanNode input, Map<Symbol, ? extends Expr> more) {
    List<Symbol> outputs = new ArrayList<>(input.outputs());
    List<Expr> values = new ArrayList<>(outputs);
    more.forEach(
        (symbol, value) -> {
          outputs.add(symbol);
          values.add(value);
        });
    return project(input, outputs, values);
  }

  public static Map<Symbol, Expr> definitions(Project project) {
    return pair(project.outputs(), project.expressions());
  }

  /** Maps each key to the value at its position. */
  public static <K, V> Map<K, V> pair(List<K> keys, List<? extends V> values) {
    Map<K, V> pairs = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      pairs.put(keys.get(i), values.get(i));
    }
    return pairs;
  }

  /**
   * Rewrites the inputs by a rule that may reorder or add columns, and restores the columns where
   * the node takes them by position. A shared subplan is left alone, so that its uses stay equal.
   */
  public static PlanNode rewriteInputs(PlanNode node, UnaryOperator<PlanNode> rule) {
    if (node instanceof Shared) {
      return node;
    }
    return node.mapInputs(
        takesColumnsByPosition(node) ? input -> select(rule.apply(input), input.outputs()) : rule);
  }

  public static boolean takesColumnsByPosition(PlanNode node) {
    return node instanceof Union || node instanceof TableWrite || node instanceof Shared;
  }

  /**
   * The leaf whose rows tasks may share out in any way, if each reads all of the other leaves.
   * Sorts and limits count as the partial steps that they are in a stage of several tasks.
   */
  public static Optional<PlanNode> drivingLeaf(PlanNode node) {
    if (node instanceof PlanNode.Leaf) {
      return Optional.of(node);
    }
    boolean needsAllRows =
        node instanceof Union
            || node instanceof PlanNode.Window
            || node instanceof Shared
            || (node instanceof PlanNode.Aggregate aggregate && !aggregate.partial())
            || (node instanceof PlanNode.Join join && !join.kind().canReplicateRight());
    return needsAllRows ? Optional.empty() : drivingLeaf(node.inputs().get(0));
  }

  /** Rewrites each leaf of a kind. */
  public static <T extends PlanNode.Leaf> PlanNode rewriteLeaves(
      PlanNode node, Class<T> kind, Function<T, PlanNode> rule) {
    return kind.isInstance(node)
        ? rule.apply(kind.cast(node))
        : node.mapInputs(input -> rewriteLeaves(input, kind, rule));
  }

  public static Values empty(List<Symbol> outputs) {
    return new Values(outputs, List.of());
  }

  public static boolean isEmpty(PlanNode node) {
    return node instanceof Values values && values.rows().isEmpty();
  }
}
