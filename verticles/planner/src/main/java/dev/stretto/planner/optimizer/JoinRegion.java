package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A tree of joins taken apart into relations and conditions, which may be put together in any
 * order. Projections between the joins are inlined.
 */
final class JoinRegion {
  /** Sets of relations are bits of a long. Joins beyond this many form regions of their own. */
  private static final int MAX_JOINS = 62;

  private static final int MAX_COMPUTING_LAYERS = 3;

  /**
   * @param kind INNER, or how the relation is attached to those that its conditions read
   * @param conditions none if the kind is INNER
   */
  record Relation(PlanNode plan, JoinKind kind, List<Expr> conditions) {
    Relation with(PlanNode changed) {
      return new Relation(changed, kind, conditions);
    }
  }

  private final List<Relation> relations = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final Map<Symbol, Expr> definitions = new HashMap<>();
  private int joins;

  JoinRegion(PlanNode root) {
    add(root);
  }

  /** Whether the node is a join that can be reordered, or a movable filter or projection of one. */
  static boolean startsAt(PlanNode node) {
    if (node instanceof Join join) {
      return join.kind().canReplicateRight() && Effects.isMovable(join.residual());
    }
    if (node instanceof Filter filter) {
      return startsAt(filter.input()) && Effects.isMovable(filter.predicate());
    }
    return node instanceof Project project
        && startsAt(project.input())
        && project.expressions().stream().allMatch(Effects::isMovable)
        && staysSmall(project);
  }

  List<Relation> relations() {
    return relations;
  }

  /** What holds for every row of the result. */
  List<Expr> conditions() {
    return conditions;
  }

  /** An expression over the root's outputs, in terms of the relations' outputs. */
  Expr resolve(Expr expr) {
    return definitions.isEmpty() ? expr : Exprs.substitute(expr, definitions);
  }

  private void add(PlanNode node) {
    if (joins >= MAX_JOINS || !startsAt(node)) {
      relations.add(new Relation(node, JoinKind.INNER, List.of()));
    } else if (node instanceof Join join) {
      addJoin(join);
    } else if (node instanceof Filter filter) {
      add(filter.input());
      conditions.addAll(Exprs.conjuncts(resolve(filter.predicate())));
    } else if (node instanceof Project project) {
      add(project.input());
      definitions.putAll(
          Plans.pair(
              project.outputs(), project.expressions().stream().map(this::resolve).toList()));
    }
  }

  private void addJoin(Join join) {
    joins++;
    add(join.left());
    if (join.kind() == JoinKind.INNER) {
      add(join.right());
      Joins.conditions(join).forEach(condition -> conditions.add(resolve(condition)));
    } else {
      relations.add(
          new Relation(
              join.right(),
              join.kind(),
              Joins.conditions(join).stream().map(this::resolve).toList()));
    }
  }

  /** Inlining a computed column into another, again and again, could grow without bound. */
  private static boolean staysSmall(Project project) {
    return project.expressions().stream().noneMatch(Call.class::isInstance)
        || (project.expressions().stream().allMatch(Inlining::isSmall)
            && computingLayers(project) <= MAX_COMPUTING_LAYERS);
  }

  private static int computingLayers(PlanNode node) {
    if (!(node instanceof Project || node instanceof Filter || node instanceof Join)) {
      return 0;
    }
    int own =
        node instanceof Project project
                && project.expressions().stream().anyMatch(Call.class::isInstance)
            ? 1
            : 0;
    return own + node.inputs().stream().mapToInt(JoinRegion::computingLayers).max().orElse(0);
  }
}
