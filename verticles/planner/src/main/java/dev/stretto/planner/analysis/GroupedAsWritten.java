package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.DereferenceExpression;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.FunctionCall;
import com.facebook.presto.sql.tree.GroupingOperation;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.LambdaExpression;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.SubqueryExpression;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Presto matches an expression with a GROUP BY key by how both are written, so it refuses {@code
 * upper(n.name)} under {@code GROUP BY upper(name)}, although the two mean the same.
 */
final class GroupedAsWritten {
  private final List<Expression> keys;
  private final Set<Field> ungrouped = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * @param keys as written, with positions replaced by what they name
   */
  GroupedAsWritten(List<Expression> keys, List<Field> columns, Scope source) {
    this.keys = keys;
    ungrouped.addAll(columns);
    keys.forEach(key -> column(key, source).ifPresent(ungrouped::remove));
  }

  void check(Expression written, Scope scope) {
    if (readsUngrouped(written, scope)) {
      throw Errors.invalid(
          written,
          "'"
              + written
              + "' must be an aggregate expression or appear in GROUP BY clause, written the same way");
    }
  }

  private boolean readsUngrouped(Expression written, Scope scope) {
    Deque<Node> unseen = new ArrayDeque<>(List.of(written));
    while (!unseen.isEmpty()) {
      Node node = unseen.pop();
      if (isSettled(node)) {
        continue;
      }
      Optional<Field> column = column(node, scope);
      if (column.isEmpty()) {
        unseen.addAll(
            node instanceof DereferenceExpression path
                ? List.of(path.getBase())
                : node.getChildren());
      } else if (ungrouped.contains(column.get())) {
        return true;
      }
    }
    return false;
  }

  /** Lambdas and subqueries have names of their own, and are checked by meaning alone. */
  private boolean isSettled(Node node) {
    return node instanceof SubqueryExpression
        || node instanceof LambdaExpression
        || node instanceof GroupingOperation
        || (node instanceof FunctionCall call && FunctionCalls.isAggregation(call))
        || keys.stream().anyMatch(node::equals);
  }

  private static Optional<Field> column(Node node, Scope scope) {
    if (node instanceof Identifier name) {
      return scope.column(List.of(name.getValueLowerCase()), node);
    }
    return node instanceof DereferenceExpression path
        ? Optional.ofNullable(DereferenceExpression.getQualifiedName(path))
            .flatMap(name -> scope.column(name.getParts(), node))
        : Optional.empty();
  }
}
