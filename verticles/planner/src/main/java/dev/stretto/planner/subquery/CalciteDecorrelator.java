package dev.stretto.planner.subquery;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode;

final class CalciteDecorrelator {
  private CalciteDecorrelator() {}

  static PlanNode join(PlanNode outer, PlanNode subquery, Names names) {
    throw new StrettoException(
        ErrorCode.NOT_SUPPORTED, "Given correlated subquery is not supported");
  }
}
