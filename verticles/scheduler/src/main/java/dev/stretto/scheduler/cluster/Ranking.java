package dev.stretto.scheduler.cluster;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Workers in order of a rank that many of them share. There are only a few distinct ranks, so no
 * operation costs more in a larger cluster. Workers of equal rank take turns.
 */
final class Ranking<R> {
  private final Map<Worker, R> ranks = new HashMap<>();
  private final TreeMap<R, Set<Worker>> tiers;

  Ranking(Comparator<R> bestFirst) {
    tiers = new TreeMap<>(bestFirst);
  }

  /** A worker whose rank changes goes behind its new equals. */
  void put(Worker worker, R rank) {
    R before = ranks.put(worker, rank);
    if (!rank.equals(before)) {
      leaveTier(worker, before);
      tiers.computeIfAbsent(rank, unused -> new LinkedHashSet<>()).add(worker);
    }
  }

  void remove(Worker worker) {
    leaveTier(worker, ranks.remove(worker));
  }

  boolean contains(Worker worker) {
    return ranks.containsKey(worker);
  }

  /** In no order. */
  Set<Worker> workers() {
    return ranks.keySet();
  }

  /** The best two, which is choice enough for a task that avoids one worker. */
  List<Worker> leaders() {
    List<Worker> leaders = new ArrayList<>(2);
    for (Set<Worker> tier : tiers.values()) {
      for (Worker worker : tier) {
        leaders.add(worker);
        if (leaders.size() == 2) {
          return leaders;
        }
      }
    }
    return leaders;
  }

  private void leaveTier(Worker worker, @Nullable R rank) {
    if (rank != null) {
      tiers.computeIfPresent(
          rank, (unused, tier) -> tier.remove(worker) && tier.isEmpty() ? null : tier);
    }
  }
}
