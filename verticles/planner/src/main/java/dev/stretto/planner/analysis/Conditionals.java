package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.BetweenPredicate;
import com.facebook.presto.sql.tree.CoalesceExpression;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.IfExpression;
import com.facebook.presto.sql.tree.InListExpression;
import com.facebook.presto.sql.tree.InPredicate;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.NullIfExpression;
import com.facebook.presto.sql.tree.NullLiteral;
import com.facebook.presto.sql.tree.SearchedCaseExpression;
import com.facebook.presto.sql.tree.SimpleCaseExpression;
import com.facebook.presto.sql.tree.WhenClause;
import dev.stretto.engine.function.Constants;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lowers SQL's conditional forms to CASE, COALESCE, IN and comparisons. */
final class Conditionals {
  private final ExpressionAnalyzer analyzer;

  Conditionals(ExpressionAnalyzer analyzer) {
    this.analyzer = analyzer;
  }

  /** Empty if the node is not one of them. */
  Optional<Expr> of(Expression node) {
    Expr lowered = null;
    if (node instanceof SearchedCaseExpression searched) {
      lowered =
          choice(
              node,
              searched.getWhenClauses().stream()
                  .map(when -> analyzer.condition(when.getOperand(), "CASE WHEN clause"))
                  .toList(),
              results(searched.getWhenClauses()),
              searched.getDefaultValue());
    } else if (node instanceof SimpleCaseExpression simple) {
      lowered = simpleCase(simple);
    } else if (node instanceof IfExpression test) {
      lowered =
          choice(
              node,
              List.of(analyzer.condition(test.getCondition(), "IF condition")),
              List.of(test.getTrueValue()),
              test.getFalseValue());
    } else if (node instanceof NullIfExpression nullIf) {
      Expr first = analyzer.reusable(analyzer.analyze(nullIf.getFirst()));
      Expr same =
          Typing.operator(Operators.EQUAL, "NULLIF", first, analyzer.analyze(nullIf.getSecond()));
      lowered = Forms.when(same, Forms.nullOf(first.type()), first);
    } else if (node instanceof CoalesceExpression coalesce) {
      List<Expr> values =
          unify(node, "All COALESCE operands must be the same type", coalesce.getOperands());
      lowered = new Call(Operators.COALESCE, values, values.get(0).type());
    } else if (node instanceof BetweenPredicate between) {
      lowered = between(between);
    } else if (node instanceof InPredicate in
        && in.getValueList() instanceof InListExpression list) {
      List<Expression> operands = Subplans.concat(List.of(in.getValue()), list.getValues());
      lowered =
          new Call(
              Operators.IN,
              unify(node, "IN value and list items must be the same type", operands),
              Type.BOOLEAN);
    }
    return Optional.ofNullable(lowered);
  }

  private List<Expr> unify(Node where, String complaint, List<Expression> operands) {
    List<Expr> values = Typing.unify(where, complaint, analyzer.analyze(operands));
    analyzer.analysis().parameters().observe(operands, values);
    return values;
  }

  private Expr between(BetweenPredicate node) {
    List<Expr> values =
        unify(
            node,
            "BETWEEN operands must be the same type",
            List.of(node.getValue(), node.getMin(), node.getMax()));
    Expr value = analyzer.reusable(values.get(0));
    Expr comparisons =
        Forms.and(
            Typing.operator(Operators.GREATER_OR_EQUAL, "BETWEEN", value, values.get(1)),
            Typing.operator(Operators.LESS_OR_EQUAL, "BETWEEN", value, values.get(2)));
    return mayBeNull(values.get(1)) || mayBeNull(values.get(2))
        ? Exprs.predicate(Operators.BETWEEN, value, values.get(1), values.get(2))
        : comparisons;
  }

  private static boolean mayBeNull(Expr bound) {
    return Constants.of(bound)
        .map(literal -> literal.text() == null)
        .orElseGet(() -> !Exprs.symbols(bound).isEmpty());
  }

  private Expr simpleCase(SimpleCaseExpression node) {
    List<Expr> values =
        unify(
            node,
            "CASE operand type does not match WHEN clause operand type",
            Subplans.concat(
                List.of(node.getOperand()),
                node.getWhenClauses().stream().map(WhenClause::getOperand).toList()));
    Expr operand = analyzer.reusable(values.get(0));
    return choice(
        node,
        values.stream().skip(1).map(value -> Forms.equal(operand, value)).toList(),
        results(node.getWhenClauses()),
        node.getDefaultValue());
  }

  private static List<Expression> results(List<WhenClause> clauses) {
    return clauses.stream().map(WhenClause::getResult).toList();
  }

  private Expr choice(
      Node where, List<Expr> conditions, List<Expression> results, Optional<Expression> otherwise) {
    List<Expr> values =
        unify(
            where,
            "All CASE and IF results must be the same type",
            Subplans.concat(results, List.of(otherwise.orElseGet(NullLiteral::new))));
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      parts.add(conditions.get(i));
      parts.add(values.get(i));
    }
    parts.add(values.get(conditions.size()));
    return Forms.when(parts.toArray(Expr[]::new));
  }
}
