package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.GroupBy;
import com.facebook.presto.sql.tree.GroupingElement;
import com.facebook.presto.sql.tree.GroupingSets;
import com.facebook.presto.sql.tree.LongLiteral;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Rollup;
import com.facebook.presto.sql.tree.SimpleGroupBy;
import dev.stretto.model.plan.Expr;
import dev.stretto.planner.subquery.Subplans;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Expands a GROUP BY clause into its grouping sets. */
final class GroupingSetList {
  private static final int MOST_SETS = 2048;

  private GroupingSetList() {}

  static List<Set<Expr>> of(GroupBy groupBy, ExpressionAnalyzer analyzer, List<Expr> outputs) {
    List<Set<Expr>> sets = List.of(Set.of());
    for (GroupingElement element : groupBy.getGroupingElements()) {
      List<List<Expr>> choices = choices(element, analyzer, outputs);
      requireFew((long) sets.size() * choices.size(), groupBy);
      sets =
          sets.stream()
              .flatMap(
                  set ->
                      choices.stream()
                          .<Set<Expr>>map(
                              choice -> new LinkedHashSet<>(Subplans.concat(set, choice))))
              .toList();
    }
    return groupBy.isDistinct() ? sets.stream().distinct().toList() : sets;
  }

  /** The keys of all the sets, with positions replaced by the outputs that they name. */
  static List<Expression> written(GroupBy groupBy, List<Expression> outputs) {
    return groupBy.getGroupingElements().stream()
        .flatMap(
            element ->
                element.getExpressions().stream()
                    .map(
                        key ->
                            element instanceof SimpleGroupBy && key instanceof LongLiteral position
                                ? SelectPlanner.at(position, outputs, "GROUP BY")
                                : key))
        .toList();
  }

  private static List<List<Expr>> choices(
      GroupingElement element, ExpressionAnalyzer analyzer, List<Expr> outputs) {
    if (element instanceof GroupingSets sets) {
      return sets.getSets().stream().map(analyzer::analyze).toList();
    }
    if (element instanceof SimpleGroupBy) {
      return List.of(
          element.getExpressions().stream()
              .map(
                  key ->
                      key instanceof LongLiteral position
                          ? SelectPlanner.at(position, outputs, "GROUP BY")
                          : analyzer.analyze(key))
              .toList());
    }
    List<Expr> keys = analyzer.analyze(element.getExpressions());
    if (element instanceof Rollup) {
      return IntStream.rangeClosed(0, keys.size())
          .mapToObj(dropped -> keys.subList(0, keys.size() - dropped))
          .toList();
    }
    return subsets(keys.stream().distinct().toList(), element);
  }

  private static List<List<Expr>> subsets(List<Expr> keys, Node element) {
    requireFew(1L << Math.min(keys.size(), Integer.SIZE), element);
    return IntStream.range(0, 1 << keys.size())
        .mapToObj(
            dropped ->
                IntStream.range(0, keys.size())
                    .filter(i -> (dropped >> i & 1) == 0)
                    .mapToObj(keys::get)
                    .toList())
        .toList();
  }

  private static void requireFew(long sets, Node where) {
    if (sets > MOST_SETS) {
      throw Errors.invalid(where, "GROUP BY has more than " + MOST_SETS + " grouping sets");
    }
  }
}
