package dev.stretto.model.status;

/** What an attempt has cost and made so far, or the sum over a stage or query. */
public record TaskStats(
    long inputRows,
    long inputBytes,
    long outputRows,
    long outputBytes,
    long spilledBytes,
    long cpuMillis,
    long wallMillis,
    long waitMillis) {
  public static final TaskStats NONE = new TaskStats(0, 0, 0, 0, 0, 0, 0, 0);

  public TaskStats plus(TaskStats other) {
    return new TaskStats(
        inputRows + other.inputRows,
        inputBytes + other.inputBytes,
        outputRows + other.outputRows,
        outputBytes + other.outputBytes,
        spilledBytes + other.spilledBytes,
        cpuMillis + other.cpuMillis,
        wallMillis + other.wallMillis,
        waitMillis + other.waitMillis);
  }
}
