package dev.stretto.model.message;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.QueryStatus;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Written;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** To {@link Addresses#DISPATCH}, from this process's scheduler and planner. */
public sealed interface Dispatching extends Message {
  /**
   * Every change of state since the last such message, in order.
   *
   * @param plan set if the runtime optimizer changed it
   */
  record QueryProgress(
      QueryId query,
      @Nullable WaitReason waitingFor,
      List<StageStatus> stages,
      List<TaskStatus> tasks,
      List<PlanChange> changes,
      @Nullable QueryPlan plan)
      implements Dispatching {}

  /**
   * Rows for the client. The last ones end the query, and follow its last progress.
   *
   * @param pages exchange pages, each a whole Arrow IPC stream
   * @param written with the last ones: what the attempts that count have staged
   */
  record Results(QueryId query, List<byte[]> pages, boolean last, List<Written> written)
      implements Dispatching {}

  /** Ends the query, after its last progress. Also follows an abort. */
  record QueryFailed(QueryId query, Failure failure) implements Dispatching {}

  /** A worker joined or left, or its state or load changed. */
  record NodeChanged(NodeStatus node) implements Dispatching {}

  /** For the system tables. Answered by {@link RuntimeSnapshot} with what the user may see. */
  record DescribeRuntime(String user) implements Dispatching {}

  record RuntimeSnapshot(
      NodeId coordinator, String coordinatorUri, List<QueryTasks> queries, List<NodeStatus> workers)
      implements Dispatching {}

  /**
   * To {@link Addresses#dispatch} of the coordinator that owns the query. Answered by plain JSON.
   *
   * @param owner if set, another user's query counts as unknown
   */
  record AskAboutQuery(QueryId query, Action action, @Nullable String owner)
      implements Dispatching {
    public enum Action {
      DESCRIBE,
      WATCH,
      CANCEL
    }
  }

  record QueryTasks(QueryStatus query, List<TaskStatus> tasks) {}
}
