package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.ExistsPredicate;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.InPredicate;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.QuantifiedComparisonExpression;
import com.facebook.presto.sql.tree.SubqueryExpression;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subquery;
import java.util.List;
import java.util.Optional;

/** Analyzes the subqueries of expressions. Each is joined in when its value is first needed. */
final class SubqueryExpressions {
  private final ExpressionAnalyzer analyzer;
  private final Analysis analysis;

  SubqueryExpressions(ExpressionAnalyzer analyzer) {
    this.analyzer = analyzer;
    this.analysis = analyzer.analysis();
  }

  /** Empty if the node is no subquery. */
  Optional<Expr> of(Expression node) {
    if (!(node instanceof SubqueryExpression
        || node instanceof ExistsPredicate
        || node instanceof InPredicate
        || node instanceof QuantifiedComparisonExpression)) {
      return Optional.empty();
    }
    Clause clause = analyzer.clause();
    clause.requireSubqueries(node);
    boolean mayBeKey = clause == Clause.SELECT || clause == Clause.GROUP_BY;
    return Optional.of(mayBeKey ? analyzer.remember(node, () -> analyze(node)) : analyze(node));
  }

  private Expr analyze(Expression node) {
    if (node instanceof ExistsPredicate exists) {
      return defer(
          node, Type.BOOLEAN, Subquery.of(Subquery.Form.EXISTS, rows(exists.getSubquery()).plan()));
    } else if (node instanceof InPredicate in) {
      return compare(node, Subquery.Form.IN, in.getValue(), Operators.EQUAL, in.getValueList());
    } else if (node instanceof QuantifiedComparisonExpression quantified) {
      return quantified(quantified);
    }
    RelationPlan rows = column(node);
    return defer(
        node,
        rows.types().get(0),
        Subquery.of(Subquery.Form.SCALAR, rows.exactly(rows.types(), analysis.names())));
  }

  private Expr quantified(QuantifiedComparisonExpression node) {
    boolean all = node.getQuantifier() == QuantifiedComparisonExpression.Quantifier.ALL;
    String operator = ExpressionSyntax.comparison(node.getOperator());
    if (operator.equals(all ? Operators.NOT_EQUAL : Operators.EQUAL)) {
      Expr in =
          compare(node, Subquery.Form.IN, node.getValue(), Operators.EQUAL, node.getSubquery());
      return all ? Forms.not(in) : in;
    }
    return compare(
        node,
        all ? Subquery.Form.ALL : Subquery.Form.ANY,
        node.getValue(),
        operator,
        node.getSubquery());
  }

  private Expr compare(
      Node node, Subquery.Form form, Expression value, String operator, Expression subquery) {
    Expr written = analyzer.reusable(analyzer.analyze(value));
    RelationPlan rows = column(subquery);
    Expr operand =
        Typing.unify(
                node,
                "Value expression and result of subquery must be of the same type",
                List.of(written, rows.symbols().get(0)))
            .get(0);
    analysis.parameters().observe(List.of(value), List.of(operand));
    if (form != Subquery.Form.IN) {
      Typing.requireOrderable(node, operand.type(), "a quantified comparison");
    }
    return defer(
        node,
        Type.BOOLEAN,
        new Subquery(
            form, rows.exactly(List.of(operand.type()), analysis.names()), operand, operator));
  }

  private Expr defer(Node node, Type type, Subquery subquery) {
    return analysis.defer("subquery", type, new Deferred.Nested(node, subquery));
  }

  private RelationPlan column(Expression subquery) {
    RelationPlan rows = rows(subquery);
    if (rows.fields().size() != 1) {
      throw Errors.invalid(
          subquery,
          "Multiple columns returned by subquery are not yet supported. Found "
              + rows.fields().size());
    }
    return rows;
  }

  private RelationPlan rows(Expression subquery) {
    return new QueryPlanner(analysis)
        .query(((SubqueryExpression) subquery).getQuery(), analyzer.scope(), false);
  }
}
