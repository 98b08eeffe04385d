package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.Unary;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Simplifies expressions and moves each filter as far down as it may go. Joins come out with their
 * whole condition in the residual, and never as one of the right-handed kinds.
 */
final class PredicatePushdown {
  private PredicatePushdown() {}

  static PlanNode apply(PlanNode node) {
    return push(node, List.of(), Set.of());
  }

  /**
   * The node's rows that pass the filters, which are all movable.
   *
   * @param notNull columns whose NULL rows something above discards
   */
  static PlanNode push(PlanNode node, List<Expr> filters, Set<Symbol> notNull) {
    if (filters.stream().anyMatch(PredicatePushdown::isNeverTrue)) {
      return Plans.empty(node.outputs());
    }
    if (node instanceof Filter filter) {
      return throughFilter(filter, filters, notNull);
    }
    if (node instanceof Project project) {
      return throughProject(project, filters, notNull);
    }
    if (node instanceof Join join) {
      return JoinPushdown.push(join, filters, notNull);
    }
    if (node instanceof Union union) {
      return union.mapInputs(branch -> intoBranch(union, branch, filters));
    }
    Set<Symbol> passing = passingColumns(node);
    if (node instanceof Unary unary && !passing.isEmpty()) {
      Map<Boolean, List<Expr>> passes =
          partition(filters, filter -> passing.containsAll(Exprs.symbols(filter)));
      return Plans.filter(
          unary.withInput(push(unary.input(), chosen(passes, true), Set.of())),
          chosen(passes, false));
    }
    return Plans.filter(Plans.rewriteInputs(node, PredicatePushdown::apply), filters);
  }

  private static boolean isNeverTrue(Expr filter) {
    return filter instanceof Literal && !filter.equals(Literal.TRUE);
  }

  /** The columns by which the node's input may be filtered in place of its output. */
  private static Set<Symbol> passingColumns(PlanNode node) {
    if (node instanceof Aggregate aggregate) {
      return Set.copyOf(aggregate.keys());
    }
    if (node instanceof Window window) {
      return Set.copyOf(window.partitionBy());
    }
    return node instanceof Sort || node instanceof Unnest
        ? Set.copyOf(node.inputs().get(0).outputs())
        : Set.of();
  }

  private static PlanNode throughFilter(Filter filter, List<Expr> filters, Set<Symbol> notNull) {
    Map<Boolean, List<Expr>> movable =
        partition(Exprs.conjuncts(Simplifier.simplify(filter.predicate())), Effects::isMovable);
    List<Expr> pushed = chosen(movable, true);
    pushed.addAll(filters);
    return Plans.filter(push(filter.input(), pushed, notNull), chosen(movable, false));
  }

  private static PlanNode throughProject(Project project, List<Expr> filters, Set<Symbol> notNull) {
    List<Expr> values = project.expressions().stream().map(Simplifier::simplify).toList();
    Map<Symbol, Expr> definitions = Plans.pair(project.outputs(), values);
    Map<Boolean, List<Expr>> passes =
        partition(filters, filter -> Inlining.canCopyInto(filter, definitions));
    List<Expr> pushed =
        chosen(passes, true).stream()
            .flatMap(filter -> Exprs.conjuncts(Inlining.inline(filter, definitions)).stream())
            .toList();
    Set<Symbol> sources = new HashSet<>();
    for (Symbol symbol : notNull) {
      Optional.ofNullable(definitions.get(symbol))
          .map(Predicates::nullSources)
          .ifPresent(sources::addAll);
    }
    return Plans.filter(
        new Project(push(project.input(), pushed, sources), project.outputs(), values),
        chosen(passes, false));
  }

  private static PlanNode intoBranch(Union union, PlanNode branch, List<Expr> filters) {
    Map<Symbol, Symbol> columns = Plans.pair(union.outputs(), branch.outputs());
    List<Expr> renamed = filters.stream().map(filter -> Exprs.substitute(filter, columns)).toList();
    return Plans.select(push(branch, renamed, Set.of()), branch.outputs());
  }

  private static Map<Boolean, List<Expr>> partition(List<Expr> filters, Predicate<Expr> test) {
    return filters.stream().collect(Collectors.partitioningBy(test));
  }

  private static List<Expr> chosen(Map<Boolean, List<Expr>> partition, boolean side) {
    return new ArrayList<>(partition.getOrDefault(side, List.of()));
  }
}
