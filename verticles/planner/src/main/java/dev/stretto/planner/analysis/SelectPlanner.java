package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.AllColumns;
import com.facebook.presto.sql.tree.DereferenceExpression;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.GroupBy;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.LongLiteral;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.OrderBy;
import com.facebook.presto.sql.tree.QualifiedName;
import com.facebook.presto.sql.tree.QuerySpecification;
import com.facebook.presto.sql.tree.SelectItem;
import com.facebook.presto.sql.tree.SingleColumn;
import com.facebook.presto.sql.tree.SortItem;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.table.TableHandle;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT, from its FROM clause to its LIMIT. */
final class SelectPlanner {
  /** An output column. The symbol of its field stands for it in ORDER BY. */
  private record Item(Node node, Expr value, Field field) {}

  private static final String NOT_SELECTED =
      "For SELECT DISTINCT, ORDER BY expressions must appear in select list";

  private final Analysis analysis;
  private final QuerySpecification select;
  private final RelationPlan from;
  private final Scope source;
  private final Block block;

  SelectPlanner(Analysis analysis, QuerySpecification select, Scope outer) {
    this.analysis = analysis;
    this.select = select;
    this.from =
        select
            .getFrom()
            .map(
                relation -> new QueryPlanner(analysis).relation(relation, outer, select.getWhere()))
            .map(
                rows ->
                    select.getGroupBy().isPresent() || select.getSelect().isDistinct()
                        ? rows.separated(analysis.names())
                        : rows)
            .orElse(new RelationPlan(Subplans.ONE_ROW, List.of()));
    this.source = outer.with(from.fields());
    this.block = new Block(analysis, from.plan());
  }

  RelationPlan plan(boolean ordered) {
    ExpressionAnalyzer analyzer = new ExpressionAnalyzer(analysis, source, Clause.SELECT);
    select
        .getWhere()
        .ifPresent(
            where -> block.filter(analyzer.in(Clause.WHERE).condition(where, "WHERE clause")));
    List<Item> items =
        select.getSelect().getSelectItems().stream()
            .flatMap(item -> items(item, analyzer).stream())
            .toList();
    List<Expr> values = items.stream().map(Item::value).toList();
    Optional<Expr> having =
        select
            .getHaving()
            .map(written -> analyzer.in(Clause.HAVING).condition(written, "HAVING clause"));
    List<Symbol> aliases = items.stream().map(item -> item.field().symbol()).toList();
    Scope sorting = select.getOrderBy().isPresent() ? source.with(outputNames(items)) : source;
    List<Deferred.Ordering> order =
        select
            .getOrderBy()
            .map(written -> orderings(written, aliases, analyzer.in(Clause.ORDER_BY, sorting)))
            .orElse(List.of());

    List<Expr> all = new ArrayList<>(Subplans.concat(values, Deferred.Ordering.values(order)));
    having.ifPresent(all::add);
    BiFunction<Expr, Node, Expr> grouped =
        new AggregationPlanner(analysis, block).plan(select, analyzer, values, all);
    having.ifPresent(
        condition -> block.filter(grouped.apply(condition, select.getHaving().orElseThrow())));
    List<Expr> results =
        items.stream().map(item -> grouped.apply(item.value(), item.node())).toList();
    select.getGroupBy().ifPresent(groupBy -> requireGroupedAsWritten(groupBy, items, sorting));
    List<Symbol> outputs = block.columns(results);
    if (select.getSelect().isDistinct()) {
      List<Symbol> grouping = SignedZeros.withSigns(block, outputs);
      block.replace(Subplans.distinct(block.plan(), grouping));
    }

    List<SortKey> keys =
        order.isEmpty()
            ? List.of()
            : sortKeys(order, grouped, Plans.pair(aliases, outputs), Plans.pair(results, outputs));
    return new RelationPlan(
        Paging.of(select.getOffset(), select.getLimit(), select).apply(block.plan(), keys, ordered),
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i).field().with(outputs.get(i)))
            .toList());
  }

  private void requireGroupedAsWritten(GroupBy groupBy, List<Item> items, Scope sorting) {
    if (!items.stream().allMatch(item -> item.node() instanceof Expression)) {
      return;
    }
    List<Expression> outputs = items.stream().map(item -> (Expression) item.node()).toList();
    List<Expression> keys = GroupingSetList.written(groupBy, outputs);
    if (keys.stream().allMatch(Identifier.class::isInstance)) {
      return;
    }
    GroupedAsWritten grouped = new GroupedAsWritten(keys, from.fields(), source);
    outputs.forEach(output -> grouped.check(output, source));
    select.getHaving().ifPresent(having -> grouped.check(having, source));
    select
        .getOrderBy()
        .ifPresent(
            order ->
                order.getSortItems().forEach(item -> grouped.check(item.getSortKey(), sorting)));
  }

  /** A whole number names the output at that position. */
  static List<Deferred.Ordering> orderings(
      OrderBy orderBy, List<Symbol> outputs, ExpressionAnalyzer analyzer) {
    return orderBy.getSortItems().stream()
        .map(
            item ->
                Deferred.Ordering.of(
                    item,
                    item.getSortKey() instanceof LongLiteral position
                        ? at(position, outputs, "ORDER BY")
                        : analyzer.analyze(item.getSortKey())))
        .toList();
  }

  static <T> T at(LongLiteral position, List<? extends T> outputs, String clause) {
    if (position.getValue() < 1 || position.getValue() > outputs.size()) {
      throw Errors.invalid(
          position, clause + " position " + position.getValue() + " is not in select list");
    }
    return outputs.get((int) position.getValue() - 1);
  }

  private List<SortKey> sortKeys(
      List<Deferred.Ordering> order,
      BiFunction<Expr, Node, Expr> grouped,
      Map<Symbol, Symbol> aliases,
      Map<Expr, Symbol> selected) {
    List<SortItem> written = select.getOrderBy().orElseThrow().getSortItems();
    Set<Symbol> hidden = new HashSet<>();
    if (select.getSelect().isDistinct()) {
      hidden.addAll(block.plan().inputs().get(0).outputs());
      block.plan().outputs().forEach(hidden::remove);
    }
    Map<Expr, Symbol> known = new HashMap<>(selected);

    known.putAll(aliases);
    List<Deferred.Ordering> keys = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      Expr value = grouped.apply(order.get(i).value(), written.get(i));
      Expr key =
          new Substitution(analysis, known, hidden)
              .apply(value, written.get(i), () -> NOT_SELECTED);
      if (select.getSelect().isDistinct() && Exprs.symbols(key).isEmpty()) {
        throw Errors.invalid(written.get(i), NOT_SELECTED);
      }
      keys.add(order.get(i).by(key));
    }
    return Block.sortKeys(keys, block.operands(Deferred.Ordering.values(keys)));
  }

  /** Outputs that repeat both name and value are not ambiguous. */
  private static List<Field> outputNames(List<Item> items) {
    Set<Map.Entry<String, Expr>> seen = new HashSet<>();
    return items.stream()
        .filter(
            item ->
                seen.add(
                    Map.entry(
                        String.valueOf(item.field().name()).toLowerCase(Locale.ROOT),
                        item.value())))
        .map(Item::field)
        .toList();
  }

  private List<Item> items(SelectItem item, ExpressionAnalyzer analyzer) {
    if (item instanceof SingleColumn column) {
      Expression written = column.getExpression();
      Expr value = analyzer.analyze(written);
      Symbol alias =
          value instanceof Symbol symbol ? symbol : analysis.names().symbol("output", value.type());
      Field field = new Field(nameOf(written), List.of(), alias, origin(value), false);
      return List.of(
          new Item(
              written,
              value,
              column.getAlias().map(name -> field.as(name.getValue())).orElse(field)));
    }
    Optional<QualifiedName> prefix = ((AllColumns) item).getPrefix();
    List<Item> items =
        from.fields().stream()
            .filter(field -> field.isIn(prefix.map(QualifiedName::getParts).orElse(List.of())))
            .map(field -> new Item(item, field.symbol(), field.in(List.of())))
            .toList();
    if (items.isEmpty()) {
      throw Errors.invalid(
          item,
          prefix
              .map(name -> "Table '" + name + "' not found")
              .orElse("SELECT * not allowed in queries without FROM clause"));
    }
    return items;
  }

  private static @Nullable String nameOf(Expression written) {
    if (written instanceof DereferenceExpression path
        && DereferenceExpression.getQualifiedName(path) != null) {
      return path.getField().getValueLowerCase();
    }
    return written instanceof Identifier name ? name.getValue() : null;
  }

  private @Nullable TableHandle origin(Expr value) {
    return value instanceof Symbol
        ? from.fields().stream()
            .filter(field -> field.symbol().equals(value))
            .findFirst()
            .map(Field::origin)
            .orElse(null)
        : null;
  }
}
