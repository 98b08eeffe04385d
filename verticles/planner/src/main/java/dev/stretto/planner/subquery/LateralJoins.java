package dev.stretto.planner.subquery;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Joins each row of a plan to the rows of a subquery that reads that row, using only plain joins.
 */
public final class LateralJoins {
  private final Names names;

  public LateralJoins(Names names) {
    this.names = names;
  }

  /** The result has the columns of both plans, and may have more. */
  public PlanNode inner(PlanNode outer, PlanNode subquery) {
    Set<Symbol> columns = Set.copyOf(outer.outputs());
    if (!Subplans.reads(subquery, columns)) {
      return Subplans.cross(outer, subquery);
    } else if (subquery instanceof Filter || subquery instanceof Unnest) {
      return subquery.mapInputs(input -> inner(outer, input));
    } else if (subquery instanceof Sort sort) {
      return inner(outer, sort.input());
    } else if (subquery instanceof Project project) {
      return new Project(
          inner(outer, project.input()),
          Subplans.concat(outer.outputs(), project.outputs()),
          Subplans.concat(outer.outputs(), project.expressions()));
    } else if (subquery instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
      return globalAggregate(outer, aggregate);
    } else if (subquery instanceof Join join && PullUp.isDrivenByLeft(join)) {
      PlanNode left = inner(outer, join.left());
      if (!Subplans.reads(join.right(), columns)) {
        return join.withInputs(List.of(left, join.right()));
      }
      return join(join.kind(), left, join.right(), condition(join));
    }
    return lifted(JoinKind.INNER, outer, subquery)
        .orElseGet(() -> CalciteDecorrelator.join(outer, subquery, names));
  }

  /** An inner, left, semi or anti join whose condition may read both plans. */
  public PlanNode join(JoinKind kind, PlanNode outer, PlanNode subquery, Expr condition) {
    if (kind == JoinKind.INNER) {
      return Subplans.filter(inner(outer, subquery), condition);
    }
    PlanNode matches = Subplans.filter(subquery, condition);
    return lifted(kind, outer, matches)
        .orElseGet(
            () -> {
              Domain domain = domain(outer, matches);
              return domain.joinBack(kind, inner(domain.values(), domain.subquery()));
            });
  }

  private Optional<PlanNode> lifted(JoinKind kind, PlanNode outer, PlanNode subquery) {
    return new PullUp(Set.copyOf(outer.outputs()), names)
        .lift(subquery)
        .map(
            lifted ->
                new Join(kind, outer, lifted.plan(), List.of(), Exprs.and(lifted.conditions())));
  }

  static Expr condition(Join join) {
    List<Expr> conjuncts = new ArrayList<>(Exprs.conjuncts(join.residual()));
    for (JoinKey key : join.keys()) {
      conjuncts.add(
          key.nullSafe()
              ? Forms.alike(key.left(), key.right())
              : Forms.equal(key.left(), key.right()));
    }
    return Exprs.and(conjuncts);
  }

  /**
   * Groups the subquery by what ties it to the outer row. A row with no group still gets a value.
   */
  private PlanNode globalAggregate(PlanNode outer, Aggregate aggregate) {
    List<AggregateCall> calls = new ArrayList<>();
    Map<Symbol, Expr> results = new LinkedHashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      Symbol grouped = names.like(call.output());
      calls.add(
          new AggregateCall(
              grouped,
              call.function(),
              call.arguments(),
              call.distinct(),
              call.filter(),
              call.order()));
      results.put(call.output(), Forms.orEmptyValue(call, grouped));
    }
    Optional<PullUp.Keyed> keyed =
        new PullUp(Set.copyOf(outer.outputs()), names).keyed(aggregate.input());
    if (keyed.isPresent()) {
      PlanNode groups = new Aggregate(keyed.get().plan(), keyed.get().keys(), calls);
      return Plans.extend(
          new Join(JoinKind.LEFT, outer, groups, List.of(), Exprs.and(keyed.get().conditions())),
          results);
    }
    Domain domain = domain(outer, aggregate.input());
    PlanNode groups =
        new Aggregate(inner(domain.values(), domain.subquery()), domain.values().outputs(), calls);
    return Plans.extend(domain.joinBack(JoinKind.LEFT, groups), results);
  }

  /**
   * The distinct values of the outer columns that a subquery reads.
   *
   * @param subquery rewritten to read those values
   */
  private record Domain(PlanNode outer, List<Symbol> columns, PlanNode values, PlanNode subquery) {
    PlanNode joinBack(JoinKind kind, PlanNode answers) {
      return Subplans.joinAlike(kind, outer, columns, answers, values.outputs());
    }
  }

  private Domain domain(PlanNode plain, PlanNode subquery) {
    Set<Symbol> keys = Subplans.correlation(subquery);
    keys.retainAll(Set.copyOf(plain.outputs()));
    // Equal values may still give different answers: two zeros, or one instant in two zones.
    Map<Symbol, Expr> spellings = new LinkedHashMap<>();
    keys.forEach(
        key ->
            spelling(key)
                .ifPresent(value -> spellings.put(names.symbol("spelling", value.type()), value)));
    keys.addAll(spellings.keySet());
    PlanNode outer = Plans.extend(plain, spellings);
    Reusable rows = new Reusable(Renamer.copy(outer, names), names);
    PlanNode first = rows.use();
    PlanNode second = rows.use();
    Map<Symbol, Symbol> read = Plans.pair(outer.outputs(), second.outputs());
    read.keySet().retainAll(keys);
    return new Domain(
        new Project(first, outer.outputs(), List.copyOf(first.outputs())),
        List.copyOf(read.keySet()),
        Subplans.distinct(second, read.values()),
        Renamer.replace(subquery, read));
  }

  private static Optional<Expr> spelling(Symbol column) {
    return switch (column.type().kind()) {
      case REAL, DOUBLE -> Optional.of(Forms.bits(column));
      case TIME_WITH_TIME_ZONE, TIMESTAMP_WITH_TIME_ZONE ->
          Optional.of(Exprs.cast(column, Type.VARCHAR));
      default -> Optional.empty();
    };
  }
}
