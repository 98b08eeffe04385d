package dev.stretto.planner.optimizer;

import dev.stretto.catalog.Table;
import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Output;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Estimates the output of plan nodes from table statistics, and remembers each node's. */
public final class Estimator {
  private static final double ELEMENTS_PER_ARRAY = 10;

  private final Function<TableHandle, Table> tables;
  private final Map<PlanNode, RelationEstimate> known = new IdentityHashMap<>();
  private final Rules rules = new Rules();

  public Estimator(Function<TableHandle, Table> tables) {
    this.tables = tables;
  }

  public RelationEstimate of(PlanNode node) {
    RelationEstimate estimate = known.get(node);
    if (estimate == null) {
      estimate = node.accept(rules);
      known.put(node, estimate);
    }
    return estimate;
  }

  public double rows(PlanNode node) {
    return of(node).rows();
  }

  public Estimate size(PlanNode node) {
    RelationEstimate estimate = of(node);
    return new Estimate(estimate.rows(), estimate.bytes(node.outputs()));
  }

  public Table table(Scan scan) {
    return tables.apply(scan.table());
  }

  /** The statistics of each output of the scan. */
  public Map<Symbol, ColumnStatistics> statistics(Scan scan) {
    Table table = table(scan);
    List<String> names = table.columns().stream().map(Column::name).toList();
    return Plans.pair(
        scan.outputs(),
        scan.columns().stream().map(name -> table.statistics().get(names.indexOf(name))).toList());
  }

  /** Estimates a join that is not of a right-handed kind. */
  static RelationEstimate join(
      JoinKind kind, RelationEstimate left, RelationEstimate right, List<Expr> conditions) {
    JoinKeys keys = new JoinKeys();
    Map<Symbol, ColumnEstimate> matched = new HashMap<>();
    RelationEstimate pairs =
        new RelationEstimate(left.rows() * right.rows(), left.with(right.columns()).columns());
    double residual = 1;
    for (Expr condition : conditions) {
      Equality key =
          Equality.between(condition, left.columns().keySet(), right.columns().keySet())
              .orElse(null);
      if (key == null) {
        residual *= Selectivity.of(condition, pairs);
        continue;
      }
      ColumnEstimate first = left.column(key.left());
      ColumnEstimate second = right.column(key.right());
      keys.add(first, second);
      if (!kind.emitsUnmatchedLeft()
          && key.left() instanceof Symbol one
          && key.right() instanceof Symbol other) {
        matched.put(one, first.matched(second));
        matched.put(other, second.matched(first));
      }
    }
    double rows = left.rows() * keys.fanOut(kind, right.rows(), residual);
    rows = kind == JoinKind.FULL ? Math.max(rows, right.rows()) : rows;
    return new RelationEstimate(
        rows,
        left.sampled(rows / left.rows())
            .with(right.sampled(rows / right.rows()).columns())
            .with(matched)
            .columns());
  }

  private static RelationEstimate relation(
      double rows, List<Symbol> outputs, java.util.function.IntFunction<ColumnEstimate> column) {
    return new RelationEstimate(
        rows, Plans.pair(outputs, IntStream.range(0, outputs.size()).mapToObj(column).toList()));
  }

  private static RelationEstimate keeping(RelationEstimate estimate, List<Symbol> outputs) {
    return relation(estimate.rows(), outputs, i -> estimate.column(outputs.get(i)));
  }

  private final class Rules implements PlanNode.Visitor<RelationEstimate> {
    @Override
    public RelationEstimate scan(Scan node) {
      ColumnEstimate.Origin origin =
          new ColumnEstimate.Origin(node.id(), Math.max(1, table(node).rows()));
      Map<Symbol, ColumnEstimate> columns = new HashMap<>();
      statistics(node)
          .forEach(
              (symbol, statistics) ->
                  columns.put(symbol, ColumnEstimate.of(symbol.type(), statistics, origin)));
      return new RelationEstimate(origin.rows(), columns);
    }

    @Override
    public RelationEstimate values(Values node) {
      return keeping(new RelationEstimate(node.rows().size(), Map.of()), node.outputs());
    }

    @Override
    public RelationEstimate remoteSource(RemoteSource node) {
      throw new IllegalArgumentException("A logical plan has no remote source");
    }

    @Override
    public RelationEstimate filter(Filter node) {
      return Selectivity.filter(of(node.input()), node.predicate());
    }

    @Override
    public RelationEstimate project(Project node) {
      RelationEstimate input = of(node.input());
      return relation(input.rows(), node.outputs(), i -> input.column(node.expressions().get(i)));
    }

    @Override
    public RelationEstimate join(Join node) {
      Join join = Joins.leftToRight(node);
      return keeping(
          Estimator.join(join.kind(), of(join.left()), of(join.right()), Joins.conditions(join)),
          node.outputs());
    }

    @Override
    public RelationEstimate aggregate(Aggregate node) {
      RelationEstimate input = of(node.input());
      return keeping(
          new RelationEstimate(input.groups(node.keys()), input.columns()), node.outputs());
    }

    @Override
    public RelationEstimate window(Window node) {
      return keeping(of(node.input()), node.outputs());
    }

    @Override
    public RelationEstimate sort(Sort node) {
      return of(node.input());
    }

    @Override
    public RelationEstimate limit(Limit node) {
      RelationEstimate input = of(node.input());
      return input.sampled(Math.min(1, node.count() / input.rows()));
    }

    @Override
    public RelationEstimate union(Union node) {
      double rows = node.inputs().stream().mapToDouble(Estimator.this::rows).sum();
      return relation(
          rows,
          node.outputs(),
          i ->
              node.inputs().stream()
                  .map(branch -> of(branch).column(branch.outputs().get(i)))
                  .reduce(ColumnEstimate::union)
                  .orElseThrow());
    }

    @Override
    public RelationEstimate unnest(Unnest node) {
      RelationEstimate input = of(node.input());
      return keeping(
          new RelationEstimate(input.rows() * ELEMENTS_PER_ARRAY, input.columns()), node.outputs());
    }

    @Override
    public RelationEstimate shared(Shared node) {
      RelationEstimate input = of(node.input());
      List<Symbol> columns = node.input().outputs();
      return relation(input.rows(), node.outputs(), i -> input.column(columns.get(i)));
    }

    @Override
    public RelationEstimate tableWrite(TableWrite node) {
      return new RelationEstimate(1, Map.of());
    }

    @Override
    public RelationEstimate output(Output node) {
      return of(node.input());
    }
  }
}
