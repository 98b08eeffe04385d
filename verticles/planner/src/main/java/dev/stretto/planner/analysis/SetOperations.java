package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Intersect;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Relation;
import com.facebook.presto.sql.tree.SetOperation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Names;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Plans UNION, INTERSECT and EXCEPT. */
final class SetOperations {
  private final Analysis analysis;
  private final Names names;

  SetOperations(Analysis analysis) {
    this.analysis = analysis;
    this.names = analysis.names();
  }

  RelationPlan plan(SetOperation node, Scope scope) {
    String title = node.getClass().getSimpleName().toUpperCase(Locale.ROOT);
    boolean distinct = isDistinct(node);
    List<RelationPlan> operands =
        operands(node).stream()
            .map(operand -> new QueryPlanner(analysis).relation(operand, scope))
            .toList();
    List<PlanNode> typed = coerced(operands, title, node);
    List<PlanNode> inputs = distinct ? SignedZeros.withSigns(analysis, typed) : typed;
    PlanNode plan;
    if (node instanceof com.facebook.presto.sql.tree.Union) {
      plan = new Union(inputs, names.like(inputs.get(0).outputs()));
      plan = distinct ? Subplans.distinct(plan, plan.outputs()) : plan;
    } else {
      JoinKind kind = node instanceof Intersect ? JoinKind.SEMI : JoinKind.ANTI;
      plan =
          inputs.stream().reduce((left, right) -> match(kind, left, right, distinct)).orElseThrow();
    }
    return operands.get(0).over(plan);
  }

  private static boolean isDistinct(SetOperation node) {
    return node.isDistinct().orElse(true);
  }

  /** A long chain of unions is one operation, and no deep nest. */
  private static List<Relation> operands(SetOperation node) {
    Deque<Relation> operands = new ArrayDeque<>(node.getRelations());
    while (node instanceof com.facebook.presto.sql.tree.Union
        && operands.getFirst() instanceof com.facebook.presto.sql.tree.Union first
        && isDistinct(first) == isDistinct(node)) {
      operands.removeFirst();
      for (int i = first.getRelations().size() - 1; i >= 0; i--) {
        operands.addFirst(first.getRelations().get(i));
      }
    }
    return List.copyOf(operands);
  }

  /** Presto types a chain from the left, so what has met a REAL is rounded to one on its way. */
  private List<PlanNode> coerced(List<RelationPlan> operands, String title, Node node) {
    List<RelationPlan> seen = new ArrayList<>();
    List<Type> types = operands.get(0).types();
    for (RelationPlan operand : operands) {
      List<Type> before = types;
      types = commonTypes(before, operand.types(), title, node);
      if (!types.equals(before)
          && before.stream()
              .anyMatch(type -> Coercions.contains(type, part -> part.is(Type.Kind.REAL)))) {
        seen.replaceAll(earlier -> earlier.over(earlier.exactly(before, names)));
      }
      seen.add(operand);
    }
    List<Type> common = types;
    return seen.stream().map(operand -> operand.exactly(common, names)).toList();
  }

  private static List<Type> commonTypes(
      List<Type> left, List<Type> right, String title, Node node) {
    if (left.size() != right.size()) {
      throw Errors.invalid(
          node,
          title + " query has different number of fields: " + left.size() + ", " + right.size());
    }
    return IntStream.range(0, left.size())
        .mapToObj(
            i ->
                Coercions.commonSuperType(left.get(i), right.get(i))
                    .orElseThrow(
                        () ->
                            Errors.invalid(
                                node,
                                "column %d in %s query has incompatible types: %s, %s"
                                    .formatted(i + 1, title, left.get(i), right.get(i)))))
        .toList();
  }

  /** With ALL, each side numbers the copies of a row, and the nth copy matches only the nth. */
  private PlanNode match(JoinKind kind, PlanNode left, PlanNode right, boolean distinct) {
    PlanNode kept = distinct ? Subplans.distinct(left, left.outputs()) : numberCopies(left);
    PlanNode other = distinct ? Subplans.distinct(right, right.outputs()) : numberCopies(right);
    return Plans.select(
        Subplans.joinAlike(kind, kept, kept.outputs(), other, other.outputs()), left.outputs());
  }

  private PlanNode numberCopies(PlanNode rows) {
    return Subplans.numbered(rows, rows.outputs(), List.of(), names.symbol("copy", Type.BIGINT));
  }
}
