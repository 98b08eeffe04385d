package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes expressions for people to read, in SQL's notation. */
public final class ExprText {
  private static final Map<String, String> INFIX =
      Map.ofEntries(
          Map.entry(Operators.AND, "AND"),
          Map.entry(Operators.OR, "OR"),
          Map.entry(Operators.EQUAL, "="),
          Map.entry(Operators.NOT_EQUAL, "<>"),
          Map.entry(Operators.LESS, "<"),
          Map.entry(Operators.LESS_OR_EQUAL, "<="),
          Map.entry(Operators.GREATER, ">"),
          Map.entry(Operators.GREATER_OR_EQUAL, ">="),
          Map.entry(Operators.DISTINCT_FROM, "IS DISTINCT FROM"),
          Map.entry(Operators.LIKE, "LIKE"),
          Map.entry(Operators.ADD, "+"),
          Map.entry(Operators.SUBTRACT, "-"),
          Map.entry(Operators.MULTIPLY, "*"),
          Map.entry(Operators.DIVIDE, "/"),
          Map.entry(Operators.MODULUS, "%"));

  private ExprText() {}

  public static String of(Expr expr) {
    if (expr instanceof Symbol symbol) {
      return symbol.name();
    }
    if (expr instanceof Literal literal) {
      return literal(literal);
    }
    if (expr instanceof Lambda lambda) {
      return "(" + of(lambda.parameters()) + ") -> " + of(lambda.body());
    }
    return call((Call) expr);
  }

  public static String of(List<? extends Expr> exprs) {
    return exprs.stream().map(ExprText::of).collect(Collectors.joining(", "));
  }

  private static String literal(Literal literal) {
    String text = literal.text();
    Type type = literal.type();
    if (text == null) {
      return "NULL";
    }
    if (type.isNumeric() || type.is(Type.Kind.BOOLEAN)) {
      return text;
    }
    return (type.isText() ? "" : type + " ") + "'" + text.replace("'", "''") + "'";
  }

  private static String call(Call call) {
    List<Expr> arguments = call.arguments();
    String infix = INFIX.get(call.function());
    if (infix != null) {
      return arguments.stream()
          .map(ExprText::operand)
          .collect(Collectors.joining(" " + infix + " "));
    }
    return switch (call.function()) {
      case Operators.CAST -> "CAST(" + of(arguments) + " AS " + call.type() + ")";
      case Operators.TRY_CAST -> "TRY_CAST(" + of(arguments) + " AS " + call.type() + ")";
      case Operators.NOT -> "NOT " + operand(arguments.get(0));
      case Operators.IS_NULL -> operand(arguments.get(0)) + " IS NULL";
      case Operators.IN ->
          operand(arguments.get(0)) + " IN (" + of(arguments.subList(1, arguments.size())) + ")";
      default -> call.function().replace("$", "") + "(" + of(arguments) + ")";
    };
  }

  private static String operand(Expr expr) {
    boolean compound = expr instanceof Call call && INFIX.containsKey(call.function());
    return compound ? "(" + of(expr) + ")" : of(expr);
  }
}
