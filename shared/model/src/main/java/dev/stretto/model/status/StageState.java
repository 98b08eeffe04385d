package dev.stretto.model.status;

/**
 * Presto's stage execution states. One execution only moves forward; a retry is a new execution.
 */
public enum StageState {
  PLANNED,
  SCHEDULING,
  FINISHED_TASK_SCHEDULING,
  SCHEDULING_SPLITS,
  SCHEDULED,
  RUNNING,
  FINISHED,
  CANCELED,
  ABORTED,
  FAILED;

  public boolean isDone() {
    return compareTo(FINISHED) >= 0;
  }

  public boolean canMoveTo(StageState next) {
    return !isDone() && next.compareTo(this) > 0;
  }
}
