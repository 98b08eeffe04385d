package dev.stretto.model.status;

/** Presto's query states. A query only moves forward, and may skip states. */
public enum QueryState {
  WAITING_FOR_PREREQUISITES,
  QUEUED,
  WAITING_FOR_RESOURCES,
  DISPATCHING,
  PLANNING,
  STARTING,
  RUNNING,
  FINISHING,
  FINISHED,
  FAILED;

  public boolean isDone() {
    return this == FINISHED || this == FAILED;
  }

  public boolean canMoveTo(QueryState next) {
    return !isDone() && next.compareTo(this) > 0;
  }
}
