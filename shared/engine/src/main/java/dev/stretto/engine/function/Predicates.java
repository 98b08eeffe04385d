package dev.stretto.engine.function;

import dev.stretto.engine.function.core.Comparisons;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Prints AND, OR and IN, and conditions, in which NULL and false mean the same. */
record Predicates(ExprPrinter printer) {
  /** DuckDB turns a longer IN list into a join, which reads its value in every row. */
  private static final int MAX_INLINE_CANDIDATES = 5;

  /** DuckDB skips the rest of AND and OR in a condition, once the answer is known. */
  String condition(Expr expr) {
    if (expr instanceof Call call && isConnective(call)) {
      return call.arguments().stream()
          .map(this::condition)
          .collect(Collectors.joining(keyword(call), "(", ")"));
    }
    if (expr instanceof Call call && comparesFloatingColumns(call)) {
      // With NaN as NULL this is still one comparison, which a join can use as a key.
      String symbol = Comparisons.SYMBOLS.get(call.function());
      List<Expr> operands = call.arguments();
      return !call.function().startsWith(Operators.GREATER)
          ? "("
              + printer.print(operands.get(0))
              + " "
              + symbol
              + " "
              + withoutNan(operands.get(1))
              + ")"
          : "("
              + withoutNan(operands.get(0))
              + " "
              + symbol
              + " "
              + printer.print(operands.get(1))
              + ")";
    }
    return printer.print(expr);
  }

  /** As a value DuckDB evaluates every operand, so one that may fail waits on those before it. */
  String connective(Call call) {
    List<Expr> operands = call.arguments();
    if (operands.stream().skip(1).noneMatch(FunctionTable::mayFail)) {
      return operands.stream()
          .map(printer::print)
          .collect(Collectors.joining(keyword(call), "(", ")"));
    }
    // Halving keeps a long chain shallow.
    int middle = operands.size() / 2;
    Expr first = new Call(call.function(), operands.subList(0, middle), Type.BOOLEAN);
    Expr rest = new Call(call.function(), operands.subList(middle, operands.size()), Type.BOOLEAN);
    String lazy = call.function().equals(Operators.AND) ? "$and_then" : "$or_else";
    return printer.print(Exprs.predicate(lazy, first, new Expr.Lambda(List.of(), rest)));
  }

  String in(Expr value, List<Expr> candidates) {
    Type type = value.type();
    boolean plain =
        type.fields().isEmpty()
            && (!type.isFloating() || candidates.stream().allMatch(Predicates::isOrdinaryConstant));
    UnaryOperator<String> test =
        sql -> plain ? listed(sql, value, candidates) : compared(sql, value, candidates);
    boolean direct =
        value instanceof Symbol
            || (plain
                && FunctionTable.isDeterministic(value)
                && (candidates.size() <= MAX_INLINE_CANDIDATES || !FunctionTable.mayFail(value)));
    return direct ? test.apply(printer.print(value)) : printer.let(printer.print(value), test);
  }

  private String listed(String sql, Expr value, List<Expr> candidates) {
    String test =
        candidates.stream()
            .map(this::candidate)
            .collect(Collectors.joining(", ", "(" + sql + " IN (", "))"));
    if (!value.type().isFloating() || !isLookedUp(value, candidates)) {
      return test;
    }
    List<Double> numbers =
        candidates.stream()
            .flatMap(
                each -> Constants.of(each).map(Expr.Literal::text).map(Double::valueOf).stream())
            .toList();
    if (!numbers.contains(0.0) || numbers.contains(-0.0)) {
      return test;
    }
    String negativeZero =
        printer.print(Exprs.predicate("$is_negative_zero", printer.embed(sql, value.type())));
    return "(" + test + " AND NOT " + negativeZero + ")";
  }

  private String compared(String sql, Expr value, List<Expr> candidates) {
    Expr operand = printer.embed(sql, value.type());
    boolean hashed = !value.type().fields().isEmpty() && isLookedUp(value, candidates);
    Map<Boolean, List<Expr>> byHash =
        candidates.stream()
            .collect(Collectors.groupingBy(each -> hashed && isConstantWithoutNull(each)));
    List<Expr> constants = byHash.get(true);
    if (constants == null) {
      return equalsAny(operand, candidates);
    }
    String found =
        "(CASE WHEN %s IS NOT NULL THEN %s END)"
            .formatted(equalsAny(operand, List.of(operand)), equalsAny(operand, constants));
    List<Expr> others = byHash.get(false);
    return others == null ? found : "(" + found + " IS TRUE OR " + equalsAny(operand, others) + ")";
  }

  private String equalsAny(Expr value, List<Expr> candidates) {
    return candidates.stream()
        .map(each -> printer.print(Exprs.predicate(Operators.EQUAL, value, each)))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  /**
   * Presto looks a value up among constants by its hash, which a NULL inside or the sign of a zero
   * changes.
   */
  private static boolean isLookedUp(Expr value, List<Expr> candidates) {
    return !Exprs.symbols(value).isEmpty() && candidates.stream().distinct().count() > 1;
  }

  private static boolean isConstantWithoutNull(Expr expr) {
    return expr instanceof Call call
        ? call.arguments().stream().allMatch(Predicates::isConstantWithoutNull)
        : expr instanceof Expr.Literal literal && literal.text() != null;
  }

  /** A bare integer takes the value's type, and is quicker to parse than a cast. */
  private String candidate(Expr expr) {
    return Constants.exactNumber(expr)
        .filter(number -> expr.type().isIntegral())
        .map(BigDecimal::toPlainString)
        .orElseGet(() -> printer.print(expr));
  }

  private String withoutNan(Expr value) {
    return printer.print(new Call("$nan_to_null", List.of(value), value.type()));
  }

  private static boolean isOrdinaryConstant(Expr expr) {
    return Constants.of(expr).filter(literal -> !"NaN".equals(literal.text())).isPresent();
  }

  private static boolean comparesFloatingColumns(Call call) {
    return Comparisons.SYMBOLS.containsKey(call.function())
        && !call.function().equals(Operators.NOT_EQUAL)
        && call.arguments().stream()
            .allMatch(each -> each.type().isFloating() && Constants.of(each).isEmpty());
  }

  private static boolean isConnective(Call call) {
    return call.function().equals(Operators.AND) || call.function().equals(Operators.OR);
  }

  private static String keyword(Call connective) {
    return connective.function().equals(Operators.AND) ? " AND " : " OR ";
  }
}
