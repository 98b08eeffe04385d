package dev.stretto.model.table;

import java.util.List;

/**
 * The unit that tasks are given: one split or, in a grouped stage, every scan's splits for one
 * range of keys.
 *
 * @param weight about how many bytes reading it costs
 * @param locations the node ids, hosts or racks that the affinity refers to
 */
public record SplitGroup(
    List<Split> splits, long weight, Affinity affinity, List<String> locations) {
  public enum Affinity {
    NONE,
    SOFT,
    HARD
  }

  public static SplitGroup anywhere(List<Split> splits, long weight) {
    return new SplitGroup(splits, weight, Affinity.NONE, List.of());
  }
}
