package dev.stretto.model.message;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.session.Session;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Between dispatch and {@link Addresses#PLANNER}. */
public sealed interface Planning extends Message {
  /** Answered by {@link Answered}, {@link Planned}, {@link Provisional} or {@link Refused}. */
  record PlanStatement(QueryId query, String sql, Session session, ClusterShape cluster)
      implements Planning {}

  /**
   * Follows {@link Provisional}, and ends the listings. Answered by {@link Confirmed}, or else with
   * what takes the plan's place: {@link Answered}, {@link Planned} or {@link Refused}.
   */
  record ConfirmPlan(QueryId query) implements Planning {}

  record CancelPlanning(QueryId query) implements Planning {}

  /** Makes a write visible. Answered by {@link Answered} or {@link Refused}. */
  record CommitWrite(WriteHandle write, List<Written> staged, String updateType)
      implements Planning {}

  record AbortWrite(WriteHandle write) implements Planning {}

  /**
   * A statement that needed no task.
   *
   * @param rows of literals of scalar types
   * @param updateType set for statements that are not queries, such as {@code SET SESSION}
   */
  record Answered(
      List<Column> columns,
      List<List<Expr.Literal>> rows,
      @Nullable String updateType,
      @Nullable Long updateCount,
      List<SessionChange> changes)
      implements Planning {}

  /**
   * A statement to run.
   *
   * @param write set if the root stage stages rows, to be committed or aborted afterwards
   * @param analyze whether the client gets the plan with its measurements in place of the rows
   */
  record Planned(
      QueryPlan plan,
      List<Column> columns,
      @Nullable String updateType,
      @Nullable WriteHandle write,
      boolean analyze)
      implements Planning {}

  /** A plan over tables that are still being listed. It may run, but nothing of it counts yet. */
  record Provisional(Planned planned) implements Planning {}

  record Confirmed() implements Planning {}

  record Refused(Failure failure) implements Planning {}

  /** Something the client must remember. The name or value is empty where the kind has none. */
  record SessionChange(Kind kind, String name, String value) {
    public enum Kind {
      SET_CATALOG,
      SET_SCHEMA,
      SET_PROPERTY,
      CLEAR_PROPERTY,
      ADD_PREPARED,
      DEALLOCATE_PREPARED,
      START_TRANSACTION,
      CLEAR_TRANSACTION
    }
  }
}
