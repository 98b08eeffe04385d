package dev.stretto.planner.subquery;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.type.Type;
import dev.stretto.planner.optimizer.Predicates;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lifts the conditions that tie a subquery to its outer query out of the subquery. */
final class PullUp {
  /** The subquery's rows, for one outer row, are those of the plan that meet the conditions. */
  record Lifted(PlanNode plan, List<Expr> conditions) {}

  /** A lifted plan whose conditions read no column of it but the keys, each through an equality. */
  record Keyed(PlanNode plan, List<Symbol> keys, List<Expr> conditions) {}

  private final Set<Symbol> outer;
  private final Names names;

  PullUp(Set<Symbol> outer, Names names) {
    this.outer = outer;
    this.names = names;
  }

  /** Empty if the subquery reads the outer row in a way that no join condition can express. */
  Optional<Lifted> lift(PlanNode node) {
    if (!Subplans.reads(node, outer)) {
      return Optional.of(new Lifted(node, List.of()));
    } else if (node instanceof Filter filter) {
      return lift(filter.input()).map(input -> filtered(input, filter.predicate()));
    } else if (node instanceof Join join) {
      return join(join);
    } else if (Subplans.expressions(node).stream().anyMatch(expr -> Subplans.reads(expr, outer))) {
      return Optional.empty();
    } else if (node instanceof Project project) {
      return lift(project.input()).map(input -> project(project, input));
    } else if (node instanceof Unnest unnest) {
      return lift(unnest.input())
          .map(input -> new Lifted(unnest.withInput(input.plan()), input.conditions()));
    } else if (node instanceof Sort sort) {
      return lift(sort.input());
    } else if (node instanceof Limit limit) {
      return keyed(limit.input()).map(input -> limit(limit, input));
    } else if (node instanceof Aggregate aggregate && !aggregate.keys().isEmpty()) {
      return keyed(aggregate.input())
          .map(
              input ->
                  new Lifted(
                      new Aggregate(
                          input.plan(), union(aggregate.keys(), input.keys()), aggregate.calls()),
                      input.conditions()));
    } else if (node instanceof Window window) {
      return keyed(window.input())
          .map(
              input ->
                  new Lifted(
                      new Window(
                          input.plan(),
                          union(window.partitionBy(), input.keys()),
                          window.order(),
                          window.calls()),
                      input.conditions()));
    }
    return Optional.empty();
  }

  /** Empty unless each outer row selects one whole group of the subquery's rows. */
  Optional<Keyed> keyed(PlanNode node) {
    return lift(node).flatMap(this::keyed);
  }

  private Optional<Keyed> keyed(Lifted lifted) {
    Set<Symbol> inner = Set.copyOf(lifted.plan().outputs());
    Map<Symbol, Expr> keys = new LinkedHashMap<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : lifted.conditions()) {
      if (!Subplans.reads(condition, inner)) {
        conditions.add(condition);
        continue;
      }
      boolean nullSafe =
          isCall(condition, Operators.NOT)
              && isCall(((Call) condition).arguments().get(0), Operators.DISTINCT_FROM);
      if (!nullSafe && !isCall(condition, Operators.EQUAL)) {
        return Optional.empty();
      }
      Call call = (Call) (nullSafe ? ((Call) condition).arguments().get(0) : condition);
      int side = Subplans.reads(call.arguments().get(0), inner) ? 0 : 1;
      Expr own = call.arguments().get(side);
      Expr other = call.arguments().get(1 - side);
      if (Subplans.reads(own, outer) || Subplans.reads(other, inner)) {
        return Optional.empty();
      }
      Symbol key = own instanceof Symbol symbol ? symbol : names.symbol("key", own.type());
      keys.put(key, own);
      conditions.add(nullSafe ? Forms.alike(other, key) : Forms.equal(other, key));
    }
    List<Symbol> symbols = List.copyOf(keys.keySet());
    keys.keySet().removeAll(inner);
    return Optional.of(new Keyed(Plans.extend(lifted.plan(), keys), symbols, conditions));
  }

  private static boolean isCall(Expr expr, String function) {
    return expr instanceof Call call && call.function().equals(function);
  }

  private Lifted filtered(Lifted input, Expr predicate) {
    List<Expr> local = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>(input.conditions());
    for (Expr conjunct : Exprs.conjuncts(Predicates.pullCommonFactors(predicate))) {
      (Subplans.reads(conjunct, outer) ? conditions : local).add(conjunct);
    }
    return new Lifted(Subplans.filter(input.plan(), Exprs.and(local)), conditions);
  }

  private static Lifted project(Project project, Lifted input) {
    Set<Symbol> needed = Exprs.symbols(Exprs.and(input.conditions()));
    needed.retainAll(Set.copyOf(input.plan().outputs()));
    project.outputs().forEach(needed::remove);
    return new Lifted(
        new Project(
            input.plan(),
            Subplans.concat(project.outputs(), needed),
            Subplans.concat(project.expressions(), needed)),
        input.conditions());
  }

  private Optional<Lifted> join(Join join) {
    if (join.kind() == JoinKind.INNER) {
      return lift(join.left())
          .flatMap(
              left ->
                  lift(join.right())
                      .map(
                          right ->
                              filtered(
                                  new Lifted(
                                      new Join(
                                          JoinKind.INNER,
                                          left.plan(),
                                          right.plan(),
                                          join.keys(),
                                          Literal.TRUE),
                                      Subplans.concat(left.conditions(), right.conditions())),
                                  join.residual())));
    }
    if (!isDrivenByLeft(join)
        || Subplans.reads(join.right(), outer)
        || Subplans.reads(join.residual(), outer)) {
      return Optional.empty();
    }
    return lift(join.left())
        .map(
            left ->
                new Lifted(join.withInputs(List.of(left.plan(), join.right())), left.conditions()));
  }

  /** Whether each output row comes from one left row, whatever the other left rows are. */
  static boolean isDrivenByLeft(Join join) {
    return switch (join.kind()) {
      case INNER, LEFT, SEMI, ANTI -> true;
      default -> false;
    };
  }

  private Lifted limit(Limit limit, Keyed input) {
    List<SortKey> order = limit.input() instanceof Sort sort ? sort.order() : List.of();
    return new Lifted(
        limitEach(input.plan(), input.keys(), order, limit, names), input.conditions());
  }

  /** Applies the limit to each group of the input. */
  static PlanNode limitEach(
      PlanNode input, List<Symbol> keys, List<SortKey> order, Limit limit, Names names) {
    Symbol number = names.symbol("row_number", Type.BIGINT);
    List<Expr> bounds = new ArrayList<>();
    if (limit.offset() > 0) {
      bounds.add(Forms.greater(number, Forms.bigint(limit.offset())));
    }
    if (limit.count() < Limit.ALL - limit.offset()) {
      bounds.add(
          Exprs.predicate(
              Operators.LESS_OR_EQUAL, number, Forms.bigint(limit.offset() + limit.count())));
    }
    return Subplans.filter(Subplans.numbered(input, keys, order, number), Exprs.and(bounds));
  }

  private static List<Symbol> union(List<Symbol> first, List<Symbol> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
