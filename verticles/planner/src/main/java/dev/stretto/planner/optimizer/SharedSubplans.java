package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Optimizes a plan and each subplan that it shares, once each. What all uses of a subplan leave
 * unread, columns or rows, is not computed, and repeats that none counts are not kept.
 */
final class SharedSubplans {
  private record Narrowed(PlanNode body, List<Integer> positions) {}

  private final Estimator estimator;
  private final Names names;
  private final ColumnPruning pruning = new ColumnPruning();
  private final Map<Integer, Set<Expr>> rowsWanted = new HashMap<>();
  private final Set<Integer> repeatsWanted = new HashSet<>();
  private final Map<Integer, Narrowed> narrowed = new HashMap<>();

  SharedSubplans(Estimator estimator, Names names) {
    this.estimator = estimator;
    this.names = names;
  }

  /**
   * @param prepare runs on users before the subplans that they use
   * @param finish runs on subplans before their users
   */
  PlanNode optimize(
      PlanNode given, UnaryOperator<PlanNode> prepare, UnaryOperator<PlanNode> finish) {
    Map<Integer, Long> uses =
        given.find(Shared.class).stream()
            .collect(Collectors.groupingBy(Shared::id, Collectors.counting()));
    if (uses.isEmpty()) {
      return finish.apply(pruning.apply(prepare.apply(given)));
    }
    Map<Integer, PlanNode> bodies = new LinkedHashMap<>();
    PlanNode root = noteUses(pruning.apply(prepare.apply(inline(given, uses, bodies))), true);
    List<Integer> usersFirst = new ArrayList<>(bodies.keySet());
    Collections.reverse(usersFirst);
    for (int id : usersFirst) {
      if (rowsWanted.containsKey(id)) {
        narrow(id, Objects.requireNonNull(bodies.get(id)), prepare);
      }
    }
    for (int id : bodies.keySet()) {
      narrowed.computeIfPresent(
          id,
          (key, subplan) -> new Narrowed(finish.apply(link(subplan.body())), subplan.positions()));
    }
    return finish.apply(link(root));
  }

  /**
   * Inlines what is used once or only picks a table's columns, and lists the rest, innermost first.
   */
  private PlanNode inline(PlanNode node, Map<Integer, Long> uses, Map<Integer, PlanNode> bodies) {
    if (!(node instanceof Shared shared)) {
      return node.mapInputs(input -> inline(input, uses, bodies));
    }
    boolean usedOnce = uses.getOrDefault(shared.id(), 0L) == 1;
    if (usedOnce || picksColumns(shared.input())) {
      PlanNode body =
          usedOnce ? inline(shared.input(), uses, bodies) : SimpleScans.copy(shared.input(), names);
      return Plans.project(body, shared.outputs(), body.outputs());
    }
    if (!bodies.containsKey(shared.id())) {
      bodies.put(shared.id(), inline(shared.input(), uses, bodies));
    }
    return shared.withInput(Objects.requireNonNull(bodies.get(shared.id())));
  }

  private static boolean picksColumns(PlanNode node) {
    return node instanceof Scan
        || (node instanceof Project project
            && project.expressions().stream().allMatch(Symbol.class::isInstance)
            && picksColumns(project.input()));
  }

  private PlanNode noteUses(PlanNode node, boolean repeatsMatter) {
    if (node instanceof Filter filter && filter.input() instanceof Shared shared) {
      Expr test = Predicates.impliedOn(filter.predicate(), Set.copyOf(shared.outputs()));
      want(
          shared,
          Exprs.substitute(test, Plans.pair(shared.outputs(), shared.input().outputs())),
          Duplicates.matterIn(filter, 0, repeatsMatter));
    } else if (node instanceof Shared shared) {
      want(shared, Literal.TRUE, repeatsMatter);
    } else {
      for (int i = 0; i < node.inputs().size(); i++) {
        noteUses(node.inputs().get(i), Duplicates.matterIn(node, i, repeatsMatter));
      }
    }
    return node;
  }

  private void want(Shared use, Expr rows, boolean repeats) {
    if (repeats) {
      repeatsWanted.add(use.id());
    }
    rowsWanted.computeIfAbsent(use.id(), id -> new LinkedHashSet<>()).add(rows);
  }

  private void narrow(int id, PlanNode body, UnaryOperator<PlanNode> prepare) {
    Expr wanted = Simplifier.simplify(Predicates.or(rowsWanted.getOrDefault(id, Set.of())));
    // Tests of single columns can sink past joins and aggregates that stop the whole disjunction.
    List<Expr> filters = new ArrayList<>();
    Exprs.symbols(wanted)
        .forEach(
            column ->
                filters.addAll(Exprs.conjuncts(Predicates.impliedOn(wanted, Set.of(column)))));
    List<Integer> positions = pruning.columnsReadOf(id).stream().sorted().toList();
    PlanNode needed =
        Plans.select(
            prepare.apply(Plans.filter(body, filters)),
            ColumnPruning.at(body.outputs(), positions));
    PlanNode kept =
        repeatsWanted.contains(id) ? needed : Duplicates.droppedIfMany(needed, estimator);
    narrowed.put(id, new Narrowed(noteUses(pruning.apply(kept), true), positions));
  }

  private PlanNode link(PlanNode node) {
    if (node instanceof Shared shared) {
      Narrowed subplan = Objects.requireNonNull(narrowed.get(shared.id()));
      return new Shared(
          shared.id(), subplan.body(), ColumnPruning.at(shared.outputs(), subplan.positions()));
    }
    return node.mapInputs(this::link);
  }
}
