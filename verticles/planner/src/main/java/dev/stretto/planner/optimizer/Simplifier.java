package dev.stretto.planner.optimizer;

import dev.stretto.catalog.DomainAlgebra;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Folds constants, and brings comparisons to the form {@code column op literal} that prunes scans.
 */
public final class Simplifier {
  /** Another spelling of a cast to date. */
  private static final String DATE_FUNCTION = "date";

  private Simplifier() {}

  public static Expr simplify(Expr expr) {
    return expr instanceof Call
        ? Exprs.rewrite(expr, part -> part instanceof Call call ? simplifyCall(call) : part)
        : expr;
  }

  private static Expr simplifyCall(Call call) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case Operators.CAST, DATE_FUNCTION ->
          arguments.get(0) instanceof Literal literal
              ? orElse(Folding.convert(literal, call.type()), call)
              : call;
      case Operators.ADD, Operators.SUBTRACT, Operators.MULTIPLY ->
          arguments.get(0) instanceof Literal first && arguments.get(1) instanceof Literal second
              ? orElse(Folding.calculate(call.function(), first, second, call.type()), call)
              : call;
      case Operators.NEGATE ->
          arguments.get(0) instanceof Literal literal && literal.type().isNumeric()
              ? orElse(
                  Folding.calculate(
                      Operators.MULTIPLY, literal, new Literal(literal.type(), "-1"), call.type()),
                  call)
              : call;
      case Operators.AND -> Exprs.and(operands(Exprs.conjuncts(call), Literal.TRUE, Literal.FALSE));
      case Operators.OR ->
          Predicates.pullCommonFactors(
              Predicates.or(operands(Predicates.disjuncts(call), Literal.FALSE, Literal.TRUE)));
      case Operators.NOT -> not(call);
      case Operators.IS_NULL ->
          arguments.get(0) instanceof Literal literal ? truth(literal.text() == null) : call;
      case Operators.IN -> unwrapCast(call);
      default -> Predicates.COMPARISONS.contains(call.function()) ? compare(call) : call;
    };
  }

  private static Expr orElse(Optional<Literal> folded, Call call) {
    return folded.isPresent() ? folded.get() : call;
  }

  private static Literal truth(boolean value) {
    return value ? Literal.TRUE : Literal.FALSE;
  }

  private static List<Expr> operands(List<Expr> operands, Literal neutral, Literal decisive) {
    return operands.contains(decisive)
        ? List.of(decisive)
        : operands.stream().filter(operand -> !operand.equals(neutral)).toList();
  }

  private static Expr not(Call call) {
    Expr operand = call.arguments().get(0);
    if (operand instanceof Literal literal) {
      return literal.text() == null
          ? new Literal(Type.BOOLEAN, null)
          : truth(literal.equals(Literal.FALSE));
    }
    List<Expr> negatedTwice = Predicates.arguments(operand, Operators.NOT);
    return negatedTwice.isEmpty() ? call : negatedTwice.get(0);
  }

  private static Expr compare(Call call) {
    Expr right = call.arguments().get(1);
    if (!(call.arguments().get(0) instanceof Literal left)) {
      return unwrapCast(call);
    }
    if (!(right instanceof Literal other)) {
      return unwrapCast(Exprs.predicate(Predicates.mirrored(call.function()), right, left));
    }
    if (left.text() == null || other.text() == null) {
      return new Literal(Type.BOOLEAN, null);
    }
    if (!left.type().is(other.type().kind())
        || !DomainAlgebra.isOrdered(left)
        || !DomainAlgebra.isOrdered(other)) {
      return call;
    }
    int order = DomainAlgebra.compare(left, other);
    return truth(
        switch (call.function()) {
          case Operators.EQUAL -> order == 0;
          case Operators.NOT_EQUAL -> order != 0;
          case Operators.LESS -> order < 0;
          case Operators.LESS_OR_EQUAL -> order <= 0;
          case Operators.GREATER -> order > 0;
          default -> order >= 0;
        });
  }

  /** Narrows the literals in place of widening the value that is compared with them. */
  private static Expr unwrapCast(Call test) {
    Expr widened = test.arguments().get(0);
    if (!Predicates.isWideningCast(widened)) {
      return test;
    }
    Expr value = Predicates.arguments(widened, Operators.CAST).get(0);
    List<Expr> narrowed = new ArrayList<>(List.of(value));
    for (Expr other : test.arguments().subList(1, test.arguments().size())) {
      Optional<Literal> converted =
          other instanceof Literal literal
              ? Folding.convert(literal, value.type())
              : Optional.empty();
      if (converted.isEmpty()) {
        return test;
      }
      narrowed.add(converted.get());
    }
    return unwrapCast(new Call(test.function(), narrowed, test.type()));
  }
}
