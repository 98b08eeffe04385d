package dev.stretto.planner.subquery;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;

/**
 * A subquery in an expression.
 *
 * @param plan with one column, unless only its existence matters
 * @param operand the value that is compared with that column, and of its type
 * @param operator for ANY and ALL: the comparison
 */
public record Subquery(Form form, PlanNode plan, Expr operand, String operator) {

  public enum Form {
    SCALAR,
    EXISTS,
    IN,
    ANY,
    ALL
  }

  public static Subquery of(Form form, PlanNode plan) {
    return new Subquery(form, plan, Literal.TRUE, Operators.EQUAL);
  }
}
