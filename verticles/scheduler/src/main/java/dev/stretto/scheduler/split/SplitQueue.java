package dev.stretto.scheduler.split;

import dev.stretto.model.table.SplitGroup;
import dev.stretto.scheduler.cluster.Locality;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The splits that have been listed and not yet given to a task, in one lane for each locality. */
public final class SplitQueue {
  private final Map<Locality, Deque<SplitGroup>> lanes = new LinkedHashMap<>();
  private int size;
  private long weight;

  public void add(SplitGroup group) {
    lanes.computeIfAbsent(Locality.of(group), unused -> new ArrayDeque<>()).add(group);
    size++;
    weight += Batch.weightOf(group);
  }

  public int size() {
    return size;
  }

  public long weight() {
    return weight;
  }

  /** The lanes that are not empty. */
  public Set<Locality> lanes() {
    return lanes.keySet();
  }

  /** Takes at least one group, and then as many as come nearest to the target weight. */
  public Batch take(Locality locality, long targetWeight, int maxGroups) {
    Deque<SplitGroup> lane = Objects.requireNonNull(lanes.get(locality));
    List<SplitGroup> taken = new ArrayList<>();
    long takenWeight = 0;
    do {
      takenWeight += Batch.weightOf(lane.getFirst());
      taken.add(lane.removeFirst());
    } while (!lane.isEmpty()
        && taken.size() < maxGroups
        && takenWeight + (Batch.weightOf(lane.getFirst()) + 1) / 2 <= targetWeight);
    if (lane.isEmpty()) {
      lanes.remove(locality);
    }
    size -= taken.size();
    weight -= takenWeight;
    return new Batch(taken, takenWeight, locality);
  }
}
