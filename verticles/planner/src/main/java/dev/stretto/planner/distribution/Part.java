package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.Stage.Distribution;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A fragment in the making, and how its rows are spread over tasks.
 *
 * @param partitionings what holds of the rows; of a SOURCE part, what could if it were GROUPED
 */
record Part(PlanNode node, Estimate size, Spread spread, List<Partitioning> partitionings) {
  enum Spread {
    /** Small and repeatable, so that any task can compute all of it for itself. */
    ANYWHERE(Distribution.SINGLE),
    SINGLE(Distribution.SINGLE),
    SOURCE(Distribution.SOURCE),
    GROUPED(Distribution.GROUPED),
    PARTITIONED(Distribution.PARTITIONED),
    SCALED(Distribution.SCALED);

    final Distribution distribution;

    Spread(Distribution distribution) {
      this.distribution = distribution;
    }
  }

  static Part of(PlanNode node, Estimate size, Spread spread) {
    return new Part(node, size, spread, List.of());
  }

  boolean isOneTask() {
    return spread.distribution == Distribution.SINGLE;
  }

  /** This part, computed by one task if any task might have computed it. */
  Part once() {
    return spread == Spread.ANYWHERE ? of(node, size, Spread.SINGLE) : this;
  }

  /** This part, with another node that gives the same rows in each task. */
  Part computedAs(PlanNode other) {
    return new Part(other, size, spread, partitionings);
  }

  /** This part with an operator on top that runs in the same tasks. */
  Part under(PlanNode parent, Estimate parentSize) {
    return new Part(
        parent,
        parentSize,
        spread,
        partitionings.stream().map(partitioning -> partitioning.after(parent)).toList());
  }

  /** This part, bound to keep the promise. */
  Part relyingOn(Partitioning partitioning) {
    return new Part(
        node,
        size,
        partitioning.isHashed() ? Spread.PARTITIONED : Spread.GROUPED,
        List.of(partitioning));
  }

  /** This part, if without an exchange it can have rows that agree on the columns in one task. */
  Optional<Part> groupedBy(Collection<Symbol> columns) {
    return isOneTask()
        ? Optional.of(this)
        : partitionings.stream()
            .filter(partitioning -> partitioning.groups(columns))
            .findFirst()
            .map(this::relyingOn);
  }

  /** This part with exactly these of its columns, in this order. */
  Part select(List<Symbol> columns) {
    return node.outputs().equals(columns)
        ? this
        : under(new PlanNode.Project(node, columns, List.copyOf(columns)), size);
  }
}
