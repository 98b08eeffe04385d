package dev.stretto.scheduler.stage;

/** Decides what a stage's tasks are. Running them, and running them again, is not its concern. */
interface StageScheduler {
  /** Adds tasks until there are no more. After a cancellation, a later execution carries on. */
  void schedule(StageExecution execution);

  default void taskFinished() {}
}
