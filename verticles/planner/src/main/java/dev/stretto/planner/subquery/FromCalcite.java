package dev.stretto.planner.subquery;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.analysis.Cancellation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Reads back what Calcite made of {@link ToCalcite}'s nodes. Columns keep their positions. */
final class FromCalcite {
  private final RexBuilder rex;
  private final Names names;

  FromCalcite(RexBuilder rex, Names names) {
    this.rex = rex;
    this.names = names;
  }

  PlanNode plan(RelNode rel) {
    Cancellation.check();
    if (rel instanceof Opaque.Rows rows) {
      return rows.plan.use();
    }
    List<PlanNode> inputs = rel.getInputs().stream().map(this::plan).toList();
    if (rel instanceof LogicalFilter filter) {
      return new Filter(inputs.get(0), new Reader(inputs.get(0)).expr(filter.getCondition()));
    } else if (rel instanceof LogicalProject project) {
      Reader reader = new Reader(inputs.get(0));
      List<Expr> values = reader.exprs(project.getProjects());
      return new Project(
          reader.plan,
          values.stream().map(value -> names.symbol("expr", value.type())).toList(),
          values);
    } else if (rel instanceof LogicalJoin join) {
      Join both = new Join(JoinKind.INNER, inputs.get(0), inputs.get(1), List.of(), Literal.TRUE);
      return new Join(
          JoinKind.valueOf(join.getJoinType().name()),
          both.left(),
          both.right(),
          List.of(),
          new Reader(both).expr(join.getCondition()));
    } else if (rel instanceof LogicalUnion) {
      return new Union(inputs, names.like(inputs.get(0).outputs()));
    } else if (rel instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate, inputs.get(0));
    }
    throw CalciteDecorrelator.unsupported();
  }

  private PlanNode aggregate(LogicalAggregate rel, PlanNode input) {
    List<Symbol> columns = input.outputs();
    List<AggregateCall> calls =
        rel.getAggCallList().stream()
            .map(
                call ->
                    open(
                        (Opaque.Aggregation) call.getAggregation(),
                        call.getArgList().stream().map(columns::get).toList()))
            .map(opened -> ((Aggregate) opened).calls().get(0))
            .toList();
    return new Aggregate(
        input, rel.getGroupSet().asList().stream().map(columns::get).toList(), calls);
  }

  private PlanNode open(Opaque.Aggregation function, List<Symbol> operands) {
    Map<Symbol, Symbol> renamed = Plans.pair(function.operands, operands);
    function.call.outputs().forEach(output -> renamed.put(output, names.like(output)));
    return Renamer.replace(function.call, renamed);
  }

  /** Reads expressions over one input, which grows by the windows that they call. */
  private final class Reader {
    private final List<Symbol> columns;
    private PlanNode plan;

    Reader(PlanNode input) {
      this.columns = input.outputs();
      this.plan = input;
    }

    List<Expr> exprs(List<RexNode> nodes) {
      return nodes.stream().map(this::expr).toList();
    }

    Expr expr(RexNode node) {
      if (node instanceof RexInputRef reference) {
        return columns.get(reference.getIndex());
      } else if (node instanceof RexOver over) {
        return window(over);
      } else if (node instanceof RexCall call) {
        // Calcite writes IS NOT DISTINCT FROM as a disjunction, which no join could hash.
        RexCall plain = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, rex);
        return call(plain, exprs(plain.getOperands()));
      } else if (node.isAlwaysTrue()) {
        return Literal.TRUE;
      }
      throw CalciteDecorrelator.unsupported();
    }

    private Expr call(RexCall call, List<Expr> operands) {
      if (call.getOperator() instanceof Opaque.Scalar function) {
        return Exprs.substitute(function.body, Plans.pair(function.operands, operands));
      }
      return switch (call.getKind()) {
        case AND -> Exprs.and(operands);
        case IS_NOT_DISTINCT_FROM -> Forms.alike(operands.get(0), operands.get(1));
        case COALESCE -> Forms.coalesce(operands.get(0), operands.get(1));
        default -> throw CalciteDecorrelator.unsupported();
      };
    }

    private Symbol window(RexOver over) {
      Window opened =
          (Window) open((Opaque.Aggregation) over.getAggOperator(), symbols(over.getOperands()));
      List<Symbol> partitionBy =
          symbols(over.getWindow().partitionKeys).stream().distinct().toList();
      plan = new Window(plan, partitionBy, opened.order(), opened.calls());
      return opened.calls().get(0).output();
    }

    private List<Symbol> symbols(List<RexNode> nodes) {
      Map<Symbol, Expr> added = new LinkedHashMap<>();
      exprs(nodes).forEach(value -> added.put(names.symbol("expr", value.type()), value));
      plan = Plans.extend(plan, added);
      return List.copyOf(added.keySet());
    }
  }
}
