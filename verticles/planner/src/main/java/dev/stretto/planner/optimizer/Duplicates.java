package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.type.Type;
import java.util.List;

/** Finds where it makes no difference how often a row occurs, and drops the repeats there. */
final class Duplicates {
  private static final double MIN_REPEATS = 8;
  private static final double MIN_ROWS = 100_000;

  private Duplicates() {}

  /**
   * Whether repeats in one input of the node can change the query's result.
   *
   * @param inOutput whether repeats in the node's own output can
   */
  static boolean matterIn(PlanNode node, int input, boolean inOutput) {
    if (node instanceof Aggregate aggregate) {
      return !aggregate.calls().isEmpty();
    }
    if (!Effects.isRepeatable(node)) {
      return true;
    }
    if (node instanceof Join join) {
      JoinKind kind = input == 1 ? join.kind() : join.kind().flipped();
      return inOutput && kind != JoinKind.SEMI && kind != JoinKind.ANTI;
    }
    return inOutput
        || !(node instanceof Project || node instanceof Filter || node instanceof Union);
  }

  /** Each of the node's rows once, if that is far fewer. */
  static PlanNode droppedIfMany(PlanNode node, Estimator estimator) {
    double rows = estimator.rows(node);
    boolean pays =
        !node.outputs().isEmpty()
            && node.outputs().stream().allMatch(column -> isSameWhenEqual(column.type()))
            && rows >= MIN_ROWS
            && rows >= MIN_REPEATS * estimator.of(node).groups(node.outputs());
    return pays ? new Aggregate(node, node.outputs(), List.of()) : node;
  }

  /** Unlike the two zeros of a double, or one instant in two time zones. */
  private static boolean isSameWhenEqual(Type type) {
    return type.isIntegral() || type.is(Type.Kind.DATE) || type.is(Type.Kind.VARCHAR);
  }
}
