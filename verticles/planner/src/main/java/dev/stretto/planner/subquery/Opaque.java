package dev.stretto.planner.subquery;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/**
 * Our expressions and subplans, sealed so that Calcite can move them but not simplify them. It sees
 * only which columns they read, so neither its types nor its semantics can reach an answer.
 */
final class Opaque {
  private Opaque() {}

  /** An expression over the operands. */
  static final class Scalar extends SqlFunction {
    final Expr body;
    final List<Symbol> operands;

    Scalar(String name, RelDataType type, Expr body, List<Symbol> operands) {
      super(
          name,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.explicit(type),
          null,
          null,
          SqlFunctionCategory.USER_DEFINED_FUNCTION);
      this.body = body;
      this.operands = operands;
    }

    @Override
    public boolean isDeterministic() {
      return FunctionTable.isDeterministic(body);
    }
  }

  /** One call over the operands, held in an aggregate or a window node that has no keys. */
  static final class Aggregation extends SqlAggFunction {
    final PlanNode call;
    final List<Symbol> operands;

    Aggregation(String name, RelDataType type, PlanNode call, List<Symbol> operands) {
      super(
          name,
          null,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.explicit(type),
          null,
          null,
          SqlFunctionCategory.USER_DEFINED_FUNCTION,
          false,
          false,
          Optionality.FORBIDDEN);
      this.call = call;
      this.operands = operands;
    }
  }

  /** A subplan that does not read the outer row. */
  static final class Rows extends AbstractRelNode {
    final Reusable plan;

    Rows(RelOptCluster cluster, RelDataType rowType, Reusable plan) {
      super(cluster, cluster.traitSetOf(Convention.NONE));
      this.rowType = rowType;
      this.plan = plan;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
      return writer.item("id", id);
    }
  }
}
