package dev.stretto.model.message;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.task.TaskOutput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * From a worker to {@link Addresses#coordinator}. Of two from one sender, the higher version holds.
 */
public sealed interface WorkerEvent extends Message {
  /**
   * An attempt's whole state. A terminal one comes after the task's thread has exited, and is sent
   * again until acknowledged.
   *
   * @param waitingFor set while the task holds no slot
   * @param hasOutput whether it has produced a row
   * @param output set when FINISHED
   * @param lostInput set when FAILED because this producer's output could not be read
   */
  record TaskUpdate(
      AttemptId attempt,
      long version,
      TaskState state,
      @Nullable WaitReason waitingFor,
      boolean hasOutput,
      TaskStats stats,
      @Nullable TaskOutput output,
      @Nullable Failure failure,
      @Nullable AttemptId lostInput)
      implements WorkerEvent {}

  /**
   * A worker's heartbeat, sent each second and when another coordinator's tasks take or free room.
   *
   * @param slotsTakenByOthers slots that other coordinators' tasks hold
   * @param maxWaitingTasks how many tasks may hold a thread without a slot
   * @param live the receiver's attempts that have not ended, to make up for lost updates
   * @param keptQueries the receiver's queries that have tasks or output here
   */
  record WorkerReport(
      NodeStatus node,
      long version,
      int slotsTakenByOthers,
      int maxWaitingTasks,
      List<TaskUpdate> live,
      List<QueryId> keptQueries)
      implements WorkerEvent {}
}
