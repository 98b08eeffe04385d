package dev.stretto.model.settings;

import java.time.Duration;

/**
 * How a coordinator schedules.
 *
 * @param workerLease how long a worker, or one of its tasks, may go unheard before it counts as
 *     lost
 * @param noWorkersWait how long a task waits when no worker could run it
 * @param overdraftTasks how many tasks past its slots a worker takes from queries that have none
 * @param taskRetries how often a task runs again after an internal error
 * @param sectionRetries how many failures and lost workers a section survives
 * @param crashLimit a task fails its query once this many workers have died under it
 * @param stragglerMinimum no task gets a second attempt before it has run this long
 * @param maxBatch the most split weight that a scan task is given, unless it has large builds
 * @param maxBacklog how far a consumer or the client may fall behind before producers pause
 * @param heldResults how much of a root task's output is held back until the task has finished
 * @param keptOutput how much consumed output a query keeps in case it loses a worker
 * @param writerMinSize the input that justifies one more writer
 */
public record SchedulerSettings(
    Duration workerLease,
    Duration noWorkersWait,
    int overdraftTasks,
    int taskRetries,
    int sectionRetries,
    int crashLimit,
    Duration stragglerMinimum,
    ByteSize maxBatch,
    ByteSize maxBacklog,
    ByteSize heldResults,
    ByteSize keptOutput,
    ByteSize writerMinSize) {

  public SchedulerSettings {
    Bounds.atLeast(0, "overdraft_tasks", overdraftTasks);
    Bounds.atLeast(0, "task_retries", taskRetries);
    Bounds.atLeast(0, "section_retries", sectionRetries);
    Bounds.atLeast(1, "crash_limit", crashLimit);
  }

  public static SchedulerSettings defaults() {
    return new SchedulerSettings(
        Duration.ofSeconds(7),
        Duration.ofSeconds(30),
        16,
        3,
        64,
        3,
        Duration.ofSeconds(2),
        ByteSize.of("256MB"),
        ByteSize.of("128MB"),
        ByteSize.of("2MB"),
        ByteSize.of("1GB"),
        ByteSize.of("32MB"));
  }
}
