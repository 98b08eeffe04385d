package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Row;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Plans VALUES and UNNEST, which make rows out of expressions. */
final class RowSources {
  private final Analysis analysis;
  private final Scope scope;

  RowSources(Analysis analysis, Scope scope) {
    this.analysis = analysis;
    this.scope = scope;
  }

  RelationPlan values(com.facebook.presto.sql.tree.Values node) {
    ExpressionAnalyzer analyzer = new ExpressionAnalyzer(analysis, scope, Clause.VALUES);
    List<List<Expr>> written = node.getRows().stream().map(row -> cells(row, analyzer)).toList();
    List<Type> types = written.get(0).stream().map(Expr::type).toList();
    for (List<Expr> row : written) {
      List<Type> before = types;
      List<Type> own = row.stream().map(Expr::type).toList();
      types =
          Typing.common(before, own)
              .orElseThrow(
                  () ->
                      Errors.invalid(
                          node, "Values rows have mismatched types: " + before + " vs " + own));
    }
    List<Symbol> outputs =
        types.stream().map(type -> analysis.names().symbol("field", type)).toList();
    List<List<Expr>> rows =
        written.stream()
            .map(
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(i -> Typing.coerce(row.get(i), outputs.get(i).type()))
                        .toList())
            .toList();
    return new RelationPlan(rows(outputs, rows), outputs.stream().map(Field::unnamed).toList());
  }

  private static List<Expr> cells(Expression row, ExpressionAnalyzer analyzer) {
    if (row instanceof Row items) {
      return analyzer.analyze(items.getItems());
    }
    Expr value = analyzer.analyze(row);
    return value.type().is(Kind.ROW) ? fieldsOf(analyzer.reusable(value)) : List.of(value);
  }

  private static List<Expr> fieldsOf(Expr row) {
    return IntStream.range(0, row.type().fields().size())
        .mapToObj(i -> Forms.field(row, i))
        .toList();
  }

  /** Cells that read an outer row or a subquery need an input, so they become arrays to unnest. */
  private PlanNode rows(List<Symbol> outputs, List<List<Expr>> rows) {
    List<Expr> cells = rows.stream().flatMap(List::stream).toList();
    if (cells.stream().allMatch(cell -> cell instanceof Literal || Exprs.symbols(cell).isEmpty())) {
      return new Values(outputs, rows);
    }
    Block block = new Block(analysis, Subplans.ONE_ROW);
    block.compute(cells);
    if (rows.size() == 1) {
      return new Project(block.plan(), outputs, cells);
    }
    List<Expr> arrays =
        IntStream.range(0, outputs.size())
            .<Expr>mapToObj(
                i ->
                    new Call(
                        Operators.ARRAY,
                        rows.stream().map(row -> row.get(i)).toList(),
                        Type.array(outputs.get(i).type())))
            .toList();
    return new Unnest(block.plan(), arrays, outputs, null, false);
  }

  /** The plan keeps the input's columns, but the fields are only the new ones. */
  RelationPlan unnest(com.facebook.presto.sql.tree.Unnest node, PlanNode input, boolean outer) {
    ExpressionAnalyzer analyzer = new ExpressionAnalyzer(analysis, scope, Clause.UNNEST);
    Map<Symbol, Expr> arrays = new LinkedHashMap<>();
    List<Expr> columns = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Expression written : node.getExpressions()) {
      Expr value = analyzer.analyze(written);
      for (Expr array : arraysOf(value, written, analyzer)) {
        Symbol element = analysis.names().symbol("element", array.type().element());
        arrays.put(element, array);
        boolean spreads = value.type().is(Kind.ARRAY) && element.type().is(Kind.ROW);
        columns.addAll(spreads ? fieldsOf(element) : List.of(element));
        (spreads ? element.type().fields() : List.of(new Type.Field(null, element.type())))
            .forEach(field -> names.add(field.name()));
      }
    }
    Symbol ordinality =
        node.isWithOrdinality() ? analysis.names().symbol("ordinality", Type.BIGINT) : null;
    Block block = new Block(analysis, input);
    block.compute(List.copyOf(arrays.values()));
    block.replace(
        new Unnest(
            block.plan(),
            List.copyOf(arrays.values()),
            List.copyOf(arrays.keySet()),
            ordinality,
            outer));
    List<Symbol> symbols = block.columns(columns);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < symbols.size(); i++) {
      fields.add(Field.of(names.get(i), symbols.get(i)));
    }
    if (ordinality != null) {
      fields.add(Field.unnamed(ordinality));
    }
    return new RelationPlan(block.plan(), fields);
  }

  private static List<Expr> arraysOf(Expr value, Expression written, ExpressionAnalyzer analyzer) {
    if (value.type().is(Kind.MAP)) {
      List<Expr> map = List.of(analyzer.reusable(value));
      return List.of(Typing.call("map_keys", map), Typing.call("map_values", map));
    }
    if (!value.type().is(Kind.ARRAY)) {
      throw Errors.at(
          written, ErrorCode.INVALID_FUNCTION_ARGUMENT, "Cannot unnest type: " + value.type());
    }
    return List.of(value);
  }
}
