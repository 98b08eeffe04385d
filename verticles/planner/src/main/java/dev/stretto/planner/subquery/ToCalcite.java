package dev.stretto.planner.subquery;

import com.google.common.collect.ImmutableList;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Gives Calcite the operators of a subquery that depend on the outer row. Columns keep their
 * positions.
 */
final class ToCalcite {
  private final RelOptCluster cluster;
  private final RexBuilder rex;
  private final Names names;
  private final List<Symbol> outer;
  private final RelNode outerRows;
  private final CorrelationId correlation;
  private final RelDataType anyValue;
  private final RelDataType truth;
  private int functions;

  ToCalcite(RelOptCluster cluster, PlanNode outer, Names names) {
    this.cluster = cluster;
    this.rex = cluster.getRexBuilder();
    this.names = names;
    this.outer = outer.outputs();
    this.correlation = cluster.createCorrel();
    RelDataTypeFactory types = cluster.getTypeFactory();
    this.anyValue = types.createTypeWithNullability(types.createSqlType(SqlTypeName.BIGINT), true);
    this.truth = types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), true);
    this.outerRows = sealed(outer);
  }

  /** The outer columns, the subquery's columns, and one more. */
  RelNode correlate(PlanNode subquery) {
    // Unless a computed column stands above it, Calcite drops the row of an aggregate over no
    // input.
    PlanNode guarded =
        Plans.extend(subquery, Map.of(names.symbol("guard", Type.BOOLEAN), Literal.TRUE));
    ImmutableBitSet read =
        ImmutableBitSet.of(
            Subplans.correlation(subquery).stream()
                .map(outer::indexOf)
                .filter(position -> position >= 0)
                .toList());
    return LogicalCorrelate.create(
        outerRows, rel(guarded), List.of(), correlation, read, JoinRelType.INNER);
  }

  private RelNode sealed(PlanNode plan) {
    RelDataTypeFactory.Builder row = cluster.getTypeFactory().builder();
    plan.outputs().forEach(column -> row.add(column.name(), anyValue));
    return new Opaque.Rows(cluster, row.build(), new Reusable(Renamer.copy(plan, names), names));
  }

  private RelNode rel(PlanNode node) {
    if (!Subplans.reads(node, Set.copyOf(outer))) {
      return sealed(node);
    } else if (node instanceof Filter filter) {
      return LogicalFilter.create(
          rel(filter.input()), condition(filter.predicate(), filter.outputs()));
    } else if (node instanceof Project project) {
      List<Symbol> input = project.input().outputs();
      return project(
          rel(project.input()),
          project.expressions().stream().map(expr -> value(expr, input)).toList());
    } else if (node instanceof Join join) {
      List<Symbol> both = Subplans.concat(join.left().outputs(), join.right().outputs());
      return LogicalJoin.create(
          rel(join.left()),
          rel(join.right()),
          List.of(),
          condition(LateralJoins.condition(join), both),
          Set.of(),
          JoinRelType.valueOf(join.kind().name()));
    } else if (node instanceof Union union) {
      return LogicalUnion.create(union.inputs().stream().map(this::rel).toList(), true);
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (node instanceof Window window) {
      return window(window);
    } else if (node instanceof Sort sort) {
      return rel(sort.input());
    } else if (node instanceof Limit limit) {
      List<SortKey> order = limit.input() instanceof Sort sort ? sort.order() : List.of();
      return rel(
          Plans.select(
              PullUp.limitEach(limit.input(), List.of(), order, limit, names), limit.outputs()));
    }
    throw CalciteDecorrelator.unsupported();
  }

  private RelNode aggregate(Aggregate node) {
    // Calcite lists keys in the order of its input's columns, and expects to find them first.
    List<Symbol> input =
        Stream.concat(node.keys().stream(), node.input().outputs().stream()).distinct().toList();
    List<org.apache.calcite.rel.core.AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : node.calls()) {
      List<Symbol> operands =
          operands(
              Subplans.concat(call.arguments(), Stream.ofNullable(call.filter()).toList()),
              call.order());
      calls.add(
          org.apache.calcite.rel.core.AggregateCall.create(
              new Opaque.Aggregation(
                  nextName(),
                  anyValue,
                  new Aggregate(Subplans.ONE_ROW, List.of(), List.of(call)),
                  operands),
              false,
              false,
              false,
              List.of(),
              operands.stream().map(input::indexOf).toList(),
              -1,
              null,
              RelCollations.EMPTY,
              anyValue,
              null));
    }
    RelNode grouped =
        LogicalAggregate.create(
            rel(new Project(node.input(), input, List.copyOf(input))),
            List.of(),
            ImmutableBitSet.range(node.keys().size()),
            null,
            calls);
    List<Expr> results =
        Subplans.concat(
            node.keys(),
            node.calls().stream().map(call -> Forms.orEmptyValue(call, call.output())).toList());
    return project(grouped, results.stream().map(result -> value(result, node.outputs())).toList());
  }

  private RelNode window(Window node) {
    List<Symbol> input = node.input().outputs();
    List<RexNode> columns = new ArrayList<>(references(input, input));
    for (WindowCall call : node.calls()) {
      List<Expr> offsets =
          Stream.of(call.frame().start(), call.frame().end())
              .flatMap(bound -> Stream.ofNullable(bound.offset()))
              .toList();
      List<Symbol> operands = operands(Subplans.concat(call.arguments(), offsets), node.order());
      columns.add(
          rex.makeOver(
              anyValue,
              new Opaque.Aggregation(
                  nextName(),
                  anyValue,
                  new Window(Subplans.ONE_ROW, List.of(), node.order(), List.of(call)),
                  operands),
              references(operands, input),
              references(node.partitionBy(), input),
              ImmutableList.of(),
              RexWindowBounds.UNBOUNDED_PRECEDING,
              RexWindowBounds.UNBOUNDED_FOLLOWING,
              true,
              true,
              false,
              false,
              false));
    }
    return project(rel(node.input()), columns);
  }

  private static List<Symbol> operands(List<Expr> exprs, List<SortKey> order) {
    return Stream.concat(
            exprs.stream().flatMap(expr -> Exprs.symbols(expr).stream()),
            order.stream().map(SortKey::symbol))
        .distinct()
        .toList();
  }

  private static RelNode project(RelNode input, List<RexNode> columns) {
    return LogicalProject.create(input, List.of(), columns, (List<String>) null, Set.of());
  }

  private RexNode condition(Expr predicate, List<Symbol> input) {
    return RexUtil.composeConjunction(
        rex,
        Exprs.conjuncts(predicate).stream().map(conjunct -> call(conjunct, truth, input)).toList());
  }

  private RexNode value(Expr expr, List<Symbol> input) {
    return expr instanceof Symbol symbol && input.contains(symbol)
        ? reference(symbol, input)
        : call(expr, anyValue, input);
  }

  /** Columns of queries further out are constants here, and stay inside the call. */
  private RexNode call(Expr expr, RelDataType type, List<Symbol> input) {
    List<Symbol> operands =
        Exprs.symbols(expr).stream()
            .filter(symbol -> input.contains(symbol) || outer.contains(symbol))
            .toList();
    return rex.makeCall(
        type, new Opaque.Scalar(nextName(), type, expr, operands), references(operands, input));
  }

  private List<RexNode> references(List<Symbol> symbols, List<Symbol> input) {
    return symbols.stream().map(symbol -> reference(symbol, input)).toList();
  }

  private RexNode reference(Symbol symbol, List<Symbol> input) {
    return input.contains(symbol)
        ? rex.makeInputRef(anyValue, input.indexOf(symbol))
        : rex.makeFieldAccess(
            rex.makeCorrel(outerRows.getRowType(), correlation), outer.indexOf(symbol));
  }

  /** Calcite takes functions with one name to be the same. */
  private String nextName() {
    return "f" + functions++;
  }
}
