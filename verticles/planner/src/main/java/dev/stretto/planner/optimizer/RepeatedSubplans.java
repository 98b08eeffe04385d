package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.subquery.Renamer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Shares an aggregation that a query spells out more than once, as if it were written in WITH. */
final class RepeatedSubplans {
  /** Comparing takes time in the size of each subplan, and so in the square of their nesting. */
  private static final int MAX_AGGREGATES = 100;

  private final Map<PlanNode, PlanNode> forms = new IdentityHashMap<>();
  private final Map<PlanNode, List<PlanNode>> occurrences = new HashMap<>();
  private final Map<PlanNode, Shared> shared = new HashMap<>();
  private final Names names;
  private int lastId;

  RepeatedSubplans(Names names) {
    this.names = names;
  }

  PlanNode apply(PlanNode plan) {
    List<Aggregate> aggregates = new ArrayList<>();
    collect(plan, aggregates);
    if (aggregates.size() < 2 || aggregates.size() > MAX_AGGREGATES) {
      return plan;
    }
    aggregates.stream()
        .filter(RepeatedSubplans::isWorthSharing)
        .collect(
            Collectors.groupingBy(node -> node.find(Scan.class).stream().map(Scan::table).toList()))
        .values()
        .stream()
        .filter(alike -> alike.size() > 1)
        .flatMap(List::stream)
        .forEach(this::note);
    lastId = plan.find(Shared.class).stream().mapToInt(Shared::id).max().orElse(0);
    return occurrences.size() == forms.size() ? plan : share(plan);
  }

  private static void collect(PlanNode node, List<Aggregate> found) {
    if (node instanceof Aggregate aggregate) {
      found.add(aggregate);
    }
    if (!(node instanceof Shared)) {
      node.inputs().forEach(input -> collect(input, found));
    }
  }

  private static boolean isWorthSharing(Aggregate node) {
    return !node.calls().isEmpty()
        && node.find(Shared.class).isEmpty()
        && node.find(PlanNode.class).stream().allMatch(Effects::isRepeatable);
  }

  private void note(PlanNode node) {
    PlanNode form = Renamer.copy(node, new dev.stretto.planner.subquery.Names());
    forms.put(node, form);
    occurrences.computeIfAbsent(form, unseen -> new ArrayList<>()).add(node);
  }

  private PlanNode share(PlanNode node) {
    PlanNode form = forms.get(node);
    if (form == null || occurrences.getOrDefault(form, List.of()).size() < 2) {
      return node instanceof Shared ? node : node.mapInputs(this::share);
    }
    Shared first = shared.computeIfAbsent(form, unseen -> new Shared(++lastId, node, List.of()));
    List<Symbol> columns = node.outputs().stream().map(names::like).toList();
    return Plans.project(new Shared(first.id(), first.input(), columns), node.outputs(), columns);
  }
}
