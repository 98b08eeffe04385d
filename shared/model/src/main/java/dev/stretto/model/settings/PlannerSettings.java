package dev.stretto.model.settings;

import java.time.Duration;

/**
 * How a coordinator plans.
 *
 * @param threads how many statements are planned at once; planning also waits for files
 * @param timeout how long a statement may wait for a thread and be planned
 * @param warmUp whether the planner loads its classes in the background when it starts
 */
public record PlannerSettings(int threads, Duration timeout, boolean warmUp) {
  public PlannerSettings {
    Bounds.atLeast(1, "threads", threads);
    Bounds.positive("timeout", timeout);
  }

  public static PlannerSettings defaults() {
    return new PlannerSettings(
        Math.max(4, Runtime.getRuntime().availableProcessors()), Duration.ofMinutes(3), true);
  }
}
