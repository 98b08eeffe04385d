package dev.stretto.dispatch.admission;

import dev.stretto.model.session.Units;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a group allows each of its queries. */
public record QueryLimits(@Nullable Duration executionTime, @Nullable Duration cpuTime) {
  public static final QueryLimits NONE = new QueryLimits(null, null);

  QueryLimits overriddenBy(GroupSpec.@Nullable PerQueryLimits own) {
    if (own == null) {
      return this;
    }
    return new QueryLimits(
        own.executionTimeLimit() == null
            ? executionTime
            : Units.parseDuration(own.executionTimeLimit()),
        own.cpuTimeLimit() == null ? cpuTime : Units.parseDuration(own.cpuTimeLimit()));
  }
}
