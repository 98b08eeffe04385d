package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.GroupBy;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.QuerySpecification;
import com.facebook.presto.sql.tree.SortItem;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Adds a SELECT's aggregation, if it has one, to its block. */
final class AggregationPlanner {
  private final Analysis analysis;
  private final Block block;
  private final Map<Symbol, Deferred.Aggregation> aggregations = new LinkedHashMap<>();
  private final Map<Symbol, Deferred.Grouping> groupings = new LinkedHashMap<>();

  AggregationPlanner(Analysis analysis, Block block) {
    this.analysis = analysis;
    this.block = block;
  }

  /**
   * Returns how to restate an expression of the SELECT, found at a node, over the aggregation.
   *
   * @param outputs the select list, for GROUP BY positions
   * @param all every expression that is computed after the aggregation
   */
  BiFunction<Expr, Node, Expr> plan(
      QuerySpecification select, ExpressionAnalyzer analyzer, List<Expr> outputs, List<Expr> all) {
    parts(all)
        .forEach(
            (symbol, part) -> {
              if (part instanceof Deferred.Aggregation aggregation) {
                aggregations.put(symbol, aggregation);
              } else if (part instanceof Deferred.Grouping grouping) {
                groupings.put(symbol, grouping);
              }
            });
    Optional<GroupBy> groupBy = select.getGroupBy();
    if (groupBy.isEmpty() && aggregations.isEmpty() && groupings.isEmpty()) {
      return (expr, node) -> expr;
    }
    List<Set<Expr>> sets =
        groupBy
            .map(written -> GroupingSetList.of(written, analyzer.in(Clause.GROUP_BY), outputs))
            .orElse(List.of(Set.of()));
    List<Expr> keys = sets.stream().flatMap(Set::stream).distinct().toList();
    if (parts(keys).values().stream()
        .anyMatch(part -> !(part instanceof Deferred.Nested || part instanceof Deferred.Once))) {
      throw Errors.invalid(
          groupBy.orElseThrow(),
          "GROUP BY clause cannot contain aggregations, window functions or grouping operations");
    }
    Map<Expr, Symbol> columns = Plans.pair(keys, block.columns(keys));
    List<AggregateCall> calls = calls();
    Set<Symbol> gone = new HashSet<>(block.plan().outputs());
    GroupingSetPlan grouped = new GroupingSetPlan(keyColumns(sets, columns), analysis.names());
    block.replace(
        Plans.extend(grouped.aggregate(block.plan(), calls), groupingValues(columns, grouped)));
    Subplans.concat(aggregations.keySet(), groupings.keySet()).forEach(analysis.deferred()::remove);
    block.plan().outputs().forEach(gone::remove);
    columns.replaceAll((key, column) -> grouped.output(column));
    Substitution substitution = new Substitution(analysis, columns, gone);
    return (expr, node) ->
        substitution.apply(
            expr,
            node,
            () ->
                "'"
                    + (node instanceof SortItem item ? item.getSortKey() : node)
                    + "' must be an aggregate expression or appear in GROUP BY clause");
  }

  private List<List<Symbol>> keyColumns(List<Set<Expr>> sets, Map<Expr, Symbol> columns) {
    Map<Expr, List<Symbol>> signed = new HashMap<>();
    columns.forEach(
        (key, column) -> signed.put(key, SignedZeros.withSigns(block, List.of(column))));
    return sets.stream()
        .map(
            set ->
                set.stream()
                    .flatMap(key -> Objects.requireNonNull(signed.get(key)).stream())
                    .toList())
        .toList();
  }

  /** The deferred parts of the expressions, at any depth. */
  private Map<Symbol, Deferred> parts(List<Expr> exprs) {
    Map<Symbol, Deferred> found = new LinkedHashMap<>();
    for (Symbol symbol : block.pending(exprs)) {
      Deferred part = Objects.requireNonNull(analysis.deferred().get(symbol));
      found.put(symbol, part);
      found.putAll(parts(part.inputs()));
    }
    return found;
  }

  /** SQL gives such an aggregate to the enclosing query, and Presto refuses it. */
  private void refuseOuterAggregates() {
    Set<Symbol> own = Set.copyOf(block.plan().outputs());
    for (Deferred.Aggregation call : aggregations.values()) {
      List<Symbol> read =
          call.inputs().stream().flatMap(input -> Exprs.symbols(input).stream()).toList();
      if (!read.isEmpty()
          && read.stream()
              .noneMatch(
                  symbol -> own.contains(symbol) || analysis.deferred().containsKey(symbol))) {
        throw new StrettoException(
            ErrorCode.SYNTAX_ERROR,
            "An aggregate in a subquery cannot read only columns of the outer query");
      }
    }
  }

  private List<AggregateCall> calls() {
    refuseOuterAggregates();
    Map<Expr, Expr> columns =
        block.operands(
            aggregations.values().stream().flatMap(call -> call.inputs().stream()).toList());
    List<AggregateCall> calls = new ArrayList<>();
    aggregations.forEach(
        (output, call) ->
            calls.add(
                new AggregateCall(
                    output,
                    call.function(),
                    call.arguments().stream()
                        .map(argument -> columns.getOrDefault(argument, argument))
                        .map(
                            argument ->
                                call.distinct() && call.function().equals("count")
                                    ? SignedZeros.counted(block, argument)
                                    : argument)
                        .toList(),
                    call.distinct(),
                    call.filter().equals(Literal.TRUE)
                        ? null
                        : columns.getOrDefault(call.filter(), call.filter()),
                    Block.sortKeys(call.order(), columns))));
    return calls;
  }

  private Map<Symbol, Expr> groupingValues(Map<Expr, Symbol> keys, GroupingSetPlan grouped) {
    Map<Symbol, Expr> values = new LinkedHashMap<>();
    groupings.forEach(
        (output, grouping) -> {
          if (!keys.keySet().containsAll(grouping.inputs())) {
            throw Errors.invalid(
                grouping.node(),
                "The arguments to GROUPING() must be expressions referenced by the GROUP BY at the associated query level");
          }
          values.put(
              output,
              grouped.grouping(
                  grouping.inputs().stream()
                      .map(key -> Objects.requireNonNull(keys.get(key)))
                      .toList(),
                  output.type()));
        });
    return values;
  }
}
