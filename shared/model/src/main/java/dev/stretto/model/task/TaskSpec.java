package dev.stretto.model.task;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.table.Split;
import java.util.List;

/**
 * All that a worker needs to run one attempt.
 *
 * @param splits of all the fragment's scans; a scan with none reads no rows
 * @param feedsClient whether the task may park when its output is not being read
 */
public record TaskSpec(
    AttemptId attempt,
    PlanNode fragment,
    OutputLayout output,
    List<Split> splits,
    List<TaskInput> inputs,
    Room room,
    boolean feedsClient,
    String timeZone,
    long queryStartMillis) {
  public enum Room {
    ONE_SLOT,
    /** Runs on all of the worker's cores. */
    WIDE,
    /** Runs with no other task beside it: it ran out of memory, or may have crashed a worker. */
    ALONE
  }
}
