package dev.stretto.planner.distribution;

import dev.stretto.catalog.Table;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanText;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Session;
import dev.stretto.model.table.TableHandle;
import java.util.List;
import java.util.function.Function;

/** Turns a logical plan into stages. */
public final class PhysicalPlanner {
  private PhysicalPlanner() {}

  /** The logical plan has an Output or a TableWrite at its root, and no RemoteSource. */
  public static QueryPlan plan(
      PlanNode logical,
      Function<TableHandle, Table> tables,
      Session session,
      ClusterShape cluster) {
    return new QueryPlan(
        List.of(
            new Stage(
                new StageId(0),
                logical,
                Distribution.SINGLE,
                OutputLayout.UNDIVIDED,
                false,
                false,
                Estimate.UNKNOWN)));
  }

  /**
   * The text of a plain EXPLAIN: the optimized plan with its estimates, not yet cut into stages.
   */
  public static String explainLogical(PlanNode logical, Function<TableHandle, Table> tables) {
    return PlanText.of(logical);
  }
}
