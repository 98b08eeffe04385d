package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.optimizer.JoinRegion.Relation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Spares a grouped relation, or a union, the rows that will find no partner. If its key must equal
 * a column of a small, filtered table, its input is semi-joined to a second scan of that table.
 */
final class AggregateReduction {
  private static final double MAX_SHARE_KEPT = 0.25;
  private static final double MIN_INPUT_ROWS = 10_000;

  private final Estimator estimator;
  private final Names names;
  private final List<Relation> relations;

  /** Equalities that hold for some row of each relation, whenever the region gives a row. */
  private final Equivalences equal = new Equivalences();

  AggregateReduction(
      Estimator estimator, Names names, List<Relation> relations, List<Set<Expr>> keyClasses) {
    this.estimator = estimator;
    this.names = names;
    this.relations = relations;
    keyClasses.forEach(
        members -> members.forEach(member -> equal.add(members.iterator().next(), member)));
    relations.stream()
        .filter(relation -> relation.kind() == JoinKind.SEMI)
        .flatMap(AggregateReduction::keys)
        .forEach(key -> equal.add(key.left(), key.right()));
  }

  private static Stream<Equality> keys(Relation relation) {
    return relation.conditions().stream()
        .flatMap(condition -> Equality.in(condition).stream())
        .filter(key -> !key.nullSafe());
  }

  List<Relation> apply() {
    return relations.stream().map(this::reduce).toList();
  }

  private Relation reduce(Relation grouped) {
    for (Symbol key : grouped.plan().outputs()) {
      for (Expr other : partnersOf(key, grouped)) {
        for (Relation partner : relations) {
          if (other instanceof Symbol column && partner.plan().outputs().contains(column)) {
            Optional<PlanNode> reduced = reduce(grouped.plan(), key, partner.plan(), column);
            if (reduced.isPresent()) {
              return grouped.with(reduced.get());
            }
          }
        }
      }
    }
    return grouped;
  }

  private Set<Expr> partnersOf(Symbol key, Relation relation) {
    Set<Expr> partners = new LinkedHashSet<>(equal.of(key));
    keys(relation)
        .flatMap(equality -> Stream.of(equality, equality.flipped()))
        .filter(equality -> equality.left().equals(key))
        .forEach(equality -> partners.addAll(equal.of(equality.right())));
    partners.removeAll(relation.plan().outputs());
    return partners;
  }

  private Optional<PlanNode> reduce(PlanNode node, Symbol key, PlanNode partner, Symbol column) {
    if (node instanceof Filter filter) {
      return reduce(filter.input(), key, partner, column).map(filter::withInput);
    }
    if (node instanceof Project project
        && Plans.definitions(project).get(key) instanceof Symbol source) {
      return reduce(project.input(), source, partner, column).map(project::withInput);
    }
    if (node instanceof Aggregate aggregate
        && aggregate.keys().contains(key)
        && pays(aggregate.input(), key, partner, column)) {
      return Optional.of(aggregate.withInput(matching(aggregate.input(), key, partner, column)));
    }
    // The engine gets a join's keys to the scans of a plain union by itself.
    if (node instanceof Union union
        && union.inputs().stream().anyMatch(branch -> SimpleScans.scanOf(branch).isEmpty())
        && pays(union, key, partner, column)) {
      int position = union.outputs().indexOf(key);
      return Optional.of(
          union.mapInputs(
              branch -> matching(branch, branch.outputs().get(position), partner, column)));
    }
    return Optional.empty();
  }

  private PlanNode matching(PlanNode rows, Symbol key, PlanNode partner, Symbol column) {
    PlanNode copy = SimpleScans.copy(partner, names);
    Expr matches =
        new Equality(key, copy.outputs().get(partner.outputs().indexOf(column)), false).toExpr();
    return new Join(JoinKind.SEMI, rows, copy, List.of(), matches);
  }

  private boolean pays(PlanNode input, Symbol key, PlanNode partner, Symbol column) {
    double rows = estimator.rows(input);
    ColumnEstimate wanted = estimator.of(partner).column(column);
    return rows >= MIN_INPUT_ROWS
        && SimpleScans.scanOf(partner)
            .filter(
                scan ->
                    estimator.rows(scan) <= rows * 2
                        && estimator.rows(partner) < estimator.rows(scan))
            .isPresent()
        && wanted.distinct() / wanted.joinDivisor(estimator.of(input).column(key))
            <= MAX_SHARE_KEPT;
  }
}
