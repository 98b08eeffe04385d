package dev.stretto.worker.slot;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.task.TaskSpec.Room;

/** One task's claim on a slot, from its arrival until its thread exits. */
public final class Ticket {
  final AttemptId attempt;
  final Room room;
  final long queryStartMillis;
  final QueryUsage usage;

  // Guarded by Slots.
  boolean dependsOnOthers;
  boolean cancelled;
  Runnable onGrant = () -> {};

  /**
   * @param dependsOnOthers whether the task may have to wait for tasks that have not finished
   */
  public Ticket(
      AttemptId attempt,
      Room room,
      long queryStartMillis,
      QueryUsage usage,
      boolean dependsOnOthers) {
    this.attempt = attempt;
    this.room = room;
    this.queryStartMillis = queryStartMillis;
    this.usage = usage;
    this.dependsOnOthers = dependsOnOthers;
  }
}
