package dev.stretto.engine.function;

import dev.stretto.model.task.TaskSpec;
import java.time.ZoneId;

/** What a query's expressions know of its session. */
public record Environment(ZoneId zone, long startMillis) {
  public static Environment of(TaskSpec task) {
    return new Environment(ZoneId.of(task.timeZone()), task.queryStartMillis());
  }
}
