package dev.stretto.engine.sql;

import dev.stretto.engine.function.Environment;
import dev.stretto.engine.function.ExprPrinter;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the parts of one statement share: names, common table expressions and the expression
 * printer.
 */
final class Statement {
  private final ExprPrinter expressions;
  private final List<String> commonTables = new ArrayList<>();
  private int names;

  Statement(Environment environment) {
    expressions = new ExprPrinter(environment);
  }

  ExprPrinter expressions() {
    return expressions;
  }

  /** A column that no plan's symbol can clash with. */
  Symbol newSymbol(Type type) {
    return new Symbol("_c" + names++, type);
  }

  /** Reads a table or a parenthesized query, naming its columns by position. */
  Select read(String relation, List<Symbol> columns) {
    String renaming = columns.isEmpty() ? "" : "(" + Select.names(columns) + ")";
    return new Select(relation + " AS _t" + names++ + renaming, columns);
  }

  Select nest(Select inner) {
    return new Select("(" + inner.sql() + ") AS _t" + names++, inner.outputs());
  }

  Select open(Select select) {
    return select.isOpen() ? select : nest(select);
  }

  /** Adds columns to a query's outputs. */
  Select extend(Select select, Map<Symbol, String> columns) {
    List<Symbol> outputs =
        Stream.concat(select.outputs().stream(), columns.keySet().stream()).toList();
    return columns.isEmpty() ? select : open(select).compute(outputs, columns);
  }

  /** Has the query computed once, and returns the name by which to read it. */
  String materialize(Select select) {
    String name = "_m" + names++;
    commonTables.add(name + " AS MATERIALIZED (" + select.sql() + ")");
    return name;
  }

  String sql(Select root) {
    return (commonTables.isEmpty() ? "" : "WITH " + String.join(", ", commonTables) + " ")
        + root.sql();
  }
}
