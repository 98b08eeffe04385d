package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Output;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.plan.PlanNode.Union;
import java.util.List;
import java.util.Set;

/** Removes the work that inputs with no rows make pointless. */
public final class EmptyInputs {
  private EmptyInputs() {}

  /** A plan with the same outputs and rows. */
  public static PlanNode prune(PlanNode plan) {
    PlanNode node = Plans.rewriteInputs(plan, EmptyInputs::prune);
    if (node.inputs().stream().noneMatch(Plans::isEmpty)) {
      return node;
    }
    if (node instanceof Join join) {
      return Plans.isEmpty(join.right())
          ? withoutRight(join, join.outputs())
          : withoutRight(join.flipped(), join.outputs());
    }
    if (node instanceof Union union) {
      return withoutEmptyBranches(union);
    }
    boolean stays =
        node instanceof Output
            || node instanceof TableWrite
            || (node instanceof Aggregate aggregate && aggregate.keys().isEmpty());
    return stays ? node : Plans.empty(node.outputs());
  }

  private static PlanNode withoutRight(Join join, List<Symbol> outputs) {
    if (!join.kind().emitsUnmatchedLeft() || Plans.isEmpty(join.left())) {
      return Plans.empty(outputs);
    }
    Set<Symbol> kept = Set.copyOf(join.left().outputs());
    List<Expr> values =
        outputs.stream()
            .<Expr>map(symbol -> kept.contains(symbol) ? symbol : new Literal(symbol.type(), null))
            .toList();
    return Plans.project(join.left(), outputs, values);
  }

  private static PlanNode withoutEmptyBranches(Union union) {
    List<PlanNode> branches =
        union.inputs().stream().filter(input -> !Plans.isEmpty(input)).toList();
    return switch (branches.size()) {
      case 0 -> Plans.empty(union.outputs());
      case 1 -> Plans.project(branches.get(0), union.outputs(), branches.get(0).outputs());
      default -> new Union(branches, union.outputs());
    };
  }
}
