package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.StageId;
import java.util.HashSet;
import java.util.Set;

/**
 * Stands in for rows. Every split adds its own random number to the checksum, so the client's total
 * is right only if each split counted exactly once.
 *
 * @param origins the attempts of tasks that are not repeatable which these rows came from
 * @param broadcasts the checksum that each replicated input was seen to have
 */
record Rows(long count, long checksum, Set<AttemptId> origins, Set<Broadcast> broadcasts) {
  static final Rows NONE = of(0, 0);

  record Broadcast(StageId stage, long checksum) {}

  static Rows of(long count, long checksum) {
    return new Rows(count, checksum, Set.of(), Set.of());
  }

  Rows plus(Rows other) {
    return new Rows(
        count + other.count,
        checksum + other.checksum,
        union(origins, other.origins),
        union(broadcasts, other.broadcasts));
  }

  Rows from(AttemptId unrepeatable) {
    return new Rows(count, checksum, union(origins, Set.of(unrepeatable)), broadcasts);
  }

  /** A replicated input adds no rows, but must have been seen whole. */
  Rows asBroadcastOf(StageId stage) {
    return new Rows(0, 0, origins, union(broadcasts, Set.of(new Broadcast(stage, checksum))));
  }

  Rows replacedBy(long newCount, long newChecksum) {
    return new Rows(newCount, newChecksum, origins, broadcasts);
  }

  /** Deals the rows out in turn, so that some buckets of a small output are empty. */
  Rows bucket(int bucket, int buckets) {
    long used = Math.min(count, buckets);
    if (bucket >= used) {
      return replacedBy(0, 0);
    }
    long part = checksum / used;
    return replacedBy(
        count / buckets + (bucket < count % buckets ? 1 : 0),
        bucket == 0 ? checksum - part * (used - 1) : part);
  }

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    if (first.containsAll(second)) {
      return first;
    }
    Set<T> both = new HashSet<>(first);
    both.addAll(second);
    return both;
  }
}
