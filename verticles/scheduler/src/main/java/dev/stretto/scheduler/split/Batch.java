package dev.stretto.scheduler.split;

import dev.stretto.model.table.SplitGroup;
import dev.stretto.scheduler.cluster.Locality;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The splits of one task. */
public record Batch(List<SplitGroup> groups, long weight, Locality locality) {
  public static final Batch EMPTY = new Batch(List.of(), 0, Locality.ANYWHERE);

  /** Splits that one task reads wherever they lie. It goes to them if they all lie together. */
  public static Batch of(List<SplitGroup> groups) {
    Set<Locality> localities = groups.stream().map(Locality::of).collect(Collectors.toSet());
    return new Batch(
        groups,
        groups.stream().mapToLong(Batch::weightOf).sum(),
        localities.size() == 1 ? localities.iterator().next() : Locality.ANYWHERE);
  }

  /** Even an empty split costs something. */
  static long weightOf(SplitGroup group) {
    return Math.max(1, group.weight());
  }
}
