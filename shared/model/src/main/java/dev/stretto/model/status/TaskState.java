package dev.stretto.model.status;

/** The states of one attempt. The first terminal state wins. */
public enum TaskState {
  PLANNED,
  RUNNING,
  FINISHED,
  CANCELED,
  ABORTED,
  FAILED;

  public boolean isDone() {
    return compareTo(FINISHED) >= 0;
  }
}
