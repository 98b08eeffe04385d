package dev.stretto.model.id;

/** One run of one task. Tasks and attempts count from zero. */
public record AttemptId(QueryId query, StageId stage, int task, int attempt) {
  @Override
  public String toString() {
    return query + "." + stage + "." + task + "." + attempt;
  }
}
