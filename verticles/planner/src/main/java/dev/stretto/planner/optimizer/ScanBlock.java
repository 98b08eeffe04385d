package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Filters, projections and inner joins of different tables, as the scans and tests of their
 * columns.
 */
final class ScanBlock {
  private final List<Scan> scans = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final Map<Symbol, Expr> definitions = new HashMap<>();

  private ScanBlock() {}

  static Optional<ScanBlock> of(PlanNode node) {
    ScanBlock block = new ScanBlock();
    return block.add(node)
            && block.scans.stream().map(Scan::table).distinct().count() == block.scans.size()
        ? Optional.of(block)
        : Optional.empty();
  }

  List<Scan> scans() {
    return scans;
  }

  List<Expr> conditions() {
    return conditions;
  }

  /** An expression over the block's outputs, in terms of the scans' outputs. */
  Expr resolve(Expr expr) {
    return Exprs.substitute(expr, definitions);
  }

  private boolean add(PlanNode node) {
    if (node instanceof Scan scan) {
      return scans.add(scan);
    }
    if (node instanceof Filter filter) {
      return add(filter.input()) && require(filter.predicate());
    }
    if (node instanceof Join join) {
      return join.kind() == JoinKind.INNER
          && add(join.left())
          && add(join.right())
          && require(Exprs.and(Joins.conditions(join)));
    }
    if (!(node instanceof Project project && add(project.input()))) {
      return false;
    }
    List<Expr> values = project.expressions().stream().map(this::resolve).toList();
    definitions.putAll(Plans.pair(project.outputs(), values));
    return values.stream().allMatch(value -> Effects.isMovable(value) && Inlining.isSmall(value));
  }

  private boolean require(Expr predicate) {
    conditions.addAll(Exprs.conjuncts(Simplifier.simplify(resolve(predicate))));
    return Effects.isMovable(predicate);
  }
}
