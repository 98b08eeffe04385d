package dev.stretto.dispatch.admission;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A resource group as users see it. Counts include its subgroups.
 *
 * @param limitedBy the limit that stops this group from starting another query
 */
public record GroupStatus(
    String id,
    String schedulingPolicy,
    int schedulingWeight,
    int runningQueries,
    int queuedQueries,
    int softConcurrencyLimit,
    int hardConcurrencyLimit,
    @Nullable Integer maxQueued,
    long memoryBytes,
    @Nullable Long softMemoryLimitBytes,
    long cpuUsageMillis,
    @Nullable Limit limitedBy,
    List<GroupStatus> subGroups) {

  public enum Limit {
    CONCURRENCY,
    WORKERS,
    MEMORY,
    CPU
  }

  /** The trees cut down to the named groups and their ancestors. */
  public static List<GroupStatus> leadingTo(Set<String> ids, List<GroupStatus> trees) {
    List<GroupStatus> kept = new ArrayList<>();
    for (GroupStatus group : trees) {
      List<GroupStatus> below = leadingTo(ids, group.subGroups);
      if (!below.isEmpty() || ids.contains(group.id)) {
        kept.add(
            new GroupStatus(
                group.id,
                group.schedulingPolicy,
                group.schedulingWeight,
                group.runningQueries,
                group.queuedQueries,
                group.softConcurrencyLimit,
                group.hardConcurrencyLimit,
                group.maxQueued,
                group.memoryBytes,
                group.softMemoryLimitBytes,
                group.cpuUsageMillis,
                group.limitedBy,
                below));
      }
    }
    return kept;
  }
}
