package dev.stretto.planner.subquery;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import java.util.List;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.tools.RelBuilder;

/**
 * The general way to remove a correlation: Calcite's top-down decorrelator and its rules. Only
 * subqueries that {@link LateralJoins} has no direct plan for come here, or load Calcite.
 */
final class CalciteDecorrelator {
  private CalciteDecorrelator() {}

  /** An inner lateral join, with the columns of both plans. */
  static PlanNode join(PlanNode outer, PlanNode subquery, Names names) {
    RelOptCluster cluster =
        RelOptCluster.create(
            new HepPlanner(HepProgram.builder().build()),
            new RexBuilder(new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT)));
    RelBuilder builder =
        RelBuilder.proto(Contexts.of(RelBuilder.Config.DEFAULT.withSimplify(false).withBloat(-1)))
            .create(cluster, null);
    RelNode correlated = new ToCalcite(cluster, outer, names).correlate(subquery);
    PlanNode plain =
        new FromCalcite(cluster.getRexBuilder(), names)
            .plan(TopDownGeneralDecorrelator.decorrelateQuery(correlated, builder));
    List<Symbol> columns = Subplans.concat(outer.outputs(), subquery.outputs());
    return new Project(plain, columns, List.copyOf(plain.outputs().subList(0, columns.size())));
  }

  static StrettoException unsupported() {
    return new StrettoException(
        ErrorCode.NOT_SUPPORTED, "Given correlated subquery is not supported");
  }
}
