package dev.stretto.scheduler.cluster;

import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.table.SplitGroup.Affinity;
import java.util.List;

/** Where some splits should, or must, be read. */
public record Locality(Affinity affinity, List<String> locations) {
  public static final Locality ANYWHERE = new Locality(Affinity.NONE, List.of());

  public static Locality of(SplitGroup group) {
    return group.affinity() == Affinity.NONE
        ? ANYWHERE
        : new Locality(group.affinity(), group.locations());
  }
}
