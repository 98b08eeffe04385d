package dev.stretto.scheduler.runtime;

import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.task.TaskOutput;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans the stages that have not started again, from the real sizes of those that finished. */
public final class RuntimeOptimizer {
  private RuntimeOptimizer() {}

  /**
   * A plan, and how it differs from the one before. It has the same root and no new stage. A stage
   * that it lacks is no longer needed, even if it is running. A stage that had not started may have
   * a new fragment and distribution, and may have become materialized, so sections must be cut
   * anew.
   */
  public record Replanned(QueryPlan plan, List<PlanChange> changes) {}

  /**
   * Call this each time a section finishes, before starting another. It makes no change twice.
   *
   * @param finished the output of each finished materialized stage, by task number
   * @param started the stages of all sections that have started or finished, which stay as they are
   */
  public static Replanned replan(
      QueryPlan plan,
      Map<StageId, List<TaskOutput>> finished,
      Set<StageId> started,
      Session session,
      ClusterShape cluster) {
    Draft draft = new Draft(plan, finished, started);
    boolean enabled = session.get(SessionProperties.RUNTIME_OPTIMIZER_ENABLED);
    if (enabled) {
      new StageSkipping(draft).apply();
      new JoinReplanning(draft, session, cluster).apply();
    }
    if (enabled && session.get(SessionProperties.ENABLE_DYNAMIC_FILTERING)) {
      new DynamicFilters(draft).apply();
    }
    return draft.result();
  }
}
