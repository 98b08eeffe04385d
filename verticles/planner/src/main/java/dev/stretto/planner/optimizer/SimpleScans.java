package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import java.util.Map;
import java.util.Optional;

/** Plans that only filter and project one table, and so are cheap to run a second time. */
final class SimpleScans {
  private SimpleScans() {}

  static Optional<Scan> scanOf(PlanNode node) {
    if (node instanceof Scan scan) {
      return Optional.of(scan);
    }
    boolean passes =
        (node instanceof Filter filter && Effects.isMovable(filter.predicate()))
            || (node instanceof Project project
                && project.expressions().stream().allMatch(Effects::isMovable));
    return passes ? scanOf(node.inputs().get(0)) : Optional.empty();
  }

  /** A copy of such a plan with symbols and a source id of its own, and its outputs in order. */
  static PlanNode copy(PlanNode node, Names names) {
    if (node instanceof Scan scan) {
      return new Scan(
          names.source(),
          scan.table(),
          scan.outputs().stream().map(names::like).toList(),
          scan.columns(),
          scan.constraint(),
          false,
          null);
    }
    PlanNode original = node.inputs().get(0);
    PlanNode input = copy(original, names);
    Map<Symbol, Symbol> renamed = Plans.pair(original.outputs(), input.outputs());
    if (node instanceof Filter filter) {
      return new Filter(input, Exprs.substitute(filter.predicate(), renamed));
    }
    Project project = (Project) node;
    return new Project(
        input,
        project.outputs().stream().map(names::like).toList(),
        project.expressions().stream().map(value -> Exprs.substitute(value, renamed)).toList());
  }
}
