package dev.stretto.planner.analysis;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subplans;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Presto groups {@code 0e0} and {@code -0e0} apart, which shows when a key rounds small negative
 * numbers. A table's own columns are left as they are, to keep grouping by them quick.
 */
final class SignedZeros {
  private SignedZeros() {}

  /**
   * The keys, with a further one for each computed floating-point key, which it adds to the block.
   */
  static List<Symbol> withSigns(Block block, List<Symbol> keys) {
    List<Expr> signs =
        keys.stream().filter(key -> isComputed(key, block.plan())).map(SignedZeros::sign).toList();
    return signs.isEmpty() ? keys : Subplans.concat(keys, block.columns(signs));
  }

  /** The inputs of a set operation, with a further column for each that any of them computes. */
  static List<PlanNode> withSigns(Analysis analysis, List<PlanNode> inputs) {
    List<Integer> positions =
        IntStream.range(0, inputs.get(0).outputs().size())
            .filter(
                i -> inputs.stream().anyMatch(input -> isComputed(input.outputs().get(i), input)))
            .boxed()
            .toList();
    return inputs.stream()
        .map(
            input -> {
              Block block = new Block(analysis, input);
              block.columns(
                  positions.stream().map(input.outputs()::get).map(SignedZeros::sign).toList());
              return block.plan();
            })
        .toList();
  }

  private static Expr sign(Symbol column) {
    return Exprs.predicate("$is_negative_zero", column);
  }

  /** What {@code count(DISTINCT value)} counts. */
  static Expr counted(Block block, Expr value) {
    return value instanceof Symbol column && isComputed(column, block.plan())
        ? block.columns(List.of(Forms.bits(column))).get(0)
        : value;
  }

  private static boolean isComputed(Symbol column, PlanNode node) {
    if (!column.type().isFloating() || node instanceof PlanNode.Scan) {
      return false;
    }
    Expr source =
        node instanceof PlanNode.Project project
            ? project.expressions().get(project.outputs().indexOf(column))
            : column;
    return node.inputs().stream()
        .filter(input -> input.outputs().contains(source))
        .findFirst()
        .map(input -> isComputed((Symbol) source, input))
        .orElse(true);
  }
}
