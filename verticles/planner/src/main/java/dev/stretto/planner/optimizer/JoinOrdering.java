package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.analysis.Cancellation;
import dev.stretto.planner.optimizer.JoinRegion.Relation;
import dev.stretto.planner.optimizer.JoinSearch.Tree;
import java.util.List;

/** Orders the joins of each region, picks their build sides and extracts their keys. */
final class JoinOrdering {
  private final Estimator estimator;
  private final Names names;

  JoinOrdering(Estimator estimator, Names names) {
    this.estimator = estimator;
    this.names = names;
  }

  PlanNode apply(PlanNode node) {
    if (!(node instanceof Project) && JoinRegion.startsAt(node)) {
      return reorder(node);
    }
    PlanNode rewritten = Plans.rewriteInputs(node, this::apply);
    if (rewritten instanceof Join join) {
      return smallerSideBuilding(
          Joins.build(join.kind(), join.left(), join.right(), Joins.conditions(join), names),
          estimator);
    }
    return rewritten;
  }

  static Join smallerSideBuilding(Join join, Estimator estimator) {
    return smallerSideBuilding(join, estimator.size(join.left()), estimator.size(join.right()));
  }

  private static Join smallerSideBuilding(Join join, Estimate left, Estimate right) {
    boolean hasKeys = !join.keys().isEmpty();
    boolean canFlip = hasKeys || join.kind() == JoinKind.INNER;
    return canFlip && JoinCost.of(right, left, hasKeys) < JoinCost.of(left, right, hasKeys)
        ? join.flipped()
        : join;
  }

  private PlanNode reorder(PlanNode root) {
    Cancellation.check();
    JoinRegion region = new JoinRegion(root);
    RegionConditions conditions = new RegionConditions(region);
    List<Relation> filtered =
        region.relations().stream()
            .map(relation -> conditions.filter(relation, estimator))
            .toList();
    List<Relation> relations =
        new AggregateReduction(estimator, names, filtered, conditions.keyClasses())
            .apply().stream().map(relation -> relation.with(apply(relation.plan()))).toList();
    JoinGraph graph =
        new JoinGraph(relations, conditions.keyClasses(), conditions.others(), estimator);
    PlanNode joined = build(JoinSearch.best(graph), graph);
    return Plans.project(
        joined, root.outputs(), root.outputs().stream().map(region::resolve).toList());
  }

  private PlanNode build(Tree tree, JoinGraph graph) {
    Tree left = tree.left();
    Tree right = tree.right();
    if (left == null || right == null) {
      return graph.relation(tree.relations()).plan();
    }
    List<Expr> due = graph.conditions(left.relations(), right.relations());
    Relation attachment =
        graph.isAttachment(right.relations()) ? graph.relation(right.relations()) : null;
    Join join =
        Joins.build(
            attachment == null ? JoinKind.INNER : attachment.kind(),
            build(left, graph),
            build(right, graph),
            attachment == null ? due : attachment.conditions(),
            names);
    return Plans.filter(
        smallerSideBuilding(join, left.size(), right.size()), attachment == null ? List.of() : due);
  }
}
