package dev.stretto.model.message;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskSpec;
import java.util.List;

/**
 * From a scheduler to {@link Addresses#worker}. Each is acknowledged, is sent again until it has
 * been, and may arrive twice or out of order.
 */
public sealed interface WorkerCommand extends Message {
  record StartTask(TaskSpec task) implements WorkerCommand {}

  /**
   * More producers for one input. They are numbered on from those in the task's spec.
   *
   * @param sealedCount the final number of producers, or -1 if it is not known yet
   */
  record AddProducers(
      AttemptId attempt,
      SourceId source,
      int firstIndex,
      List<OutputLocation> producers,
      int sealedCount)
      implements WorkerCommand {}

  /** Stops the attempts that still run, and drops the output of all of them. */
  record ReleaseTasks(List<AttemptId> attempts) implements WorkerCommand {}

  /** Releases all of the query's attempts, and any that arrive later. */
  record ReleaseQuery(QueryId query) implements WorkerCommand {}
}
