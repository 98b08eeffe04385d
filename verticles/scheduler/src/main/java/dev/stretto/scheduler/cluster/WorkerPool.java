package dev.stretto.scheduler.cluster;

import dev.stretto.model.plan.ClusterShape;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The workers in order of load, so that the best one is found in logarithmic time. */
final class WorkerPool {
  /** How ready a worker is for one more task, best first. */
  enum Readiness {
    FREE,

    OVERDRAFT,
    FULL
  }

  private final int overdraftTasks;
  private final Comparator<Worker> leastLoadedFirst =
      Comparator.<Worker, Boolean>comparing(worker -> worker.benched)
          .thenComparing(this::readiness)
          .thenComparingDouble(Worker::load)
          .thenComparingLong(worker -> worker.lastGrant);
  private final NavigableSet<Worker> byLoad = new TreeSet<>(leastLoadedFirst);
  private final NavigableSet<Worker> withSeats =
      new TreeSet<>(
          Comparator.<Worker>comparingDouble(
                  worker -> (double) worker.waitingTasks / worker.slots())
              .thenComparingLong(worker -> worker.lastGrant));
  private final Map<String, Set<Worker>> byLocation = new HashMap<>();
  private final Set<Worker> draining = new LinkedHashSet<>();
  private long grants;
  private @Nullable ClusterShape shape;

  WorkerPool(int overdraftTasks) {
    this.overdraftTasks = overdraftTasks;
  }

  void add(Worker worker) {
    shape = null;
    worker.lastGrant = nextGrant();
    if (!worker.isActive()) {
      draining.add(worker);
      return;
    }
    rank(worker);
    for (String location : worker.locations()) {
      byLocation.computeIfAbsent(location, unused -> new LinkedHashSet<>()).add(worker);
    }
  }

  void remove(Worker worker) {
    shape = null;
    draining.remove(worker);
    byLoad.remove(worker);
    withSeats.remove(worker);
    for (String location : worker.locations()) {
      byLocation.computeIfPresent(
          location, (unused, there) -> there.remove(worker) && there.isEmpty() ? null : there);
    }
  }

  /** Applies a change to what the worker is sorted by. */
  void change(Worker worker, Runnable change) {
    boolean ranked = byLoad.remove(worker);
    withSeats.remove(worker);
    change.run();
    if (ranked) {
      rank(worker);
    }
  }

  /** A benched worker comes after all others, so it gets a task only when no other could. */
  void setBenched(Worker worker, boolean benched) {
    if (worker.benched != benched) {
      shape = null;
      change(worker, () -> worker.benched = benched);
    }
  }

  /** Among equally loaded workers, the one that was granted longest ago comes first. */
  long nextGrant() {
    return ++grants;
  }

  Readiness readiness(Worker worker) {
    if (worker.hasFreeSlot()) {
      return Readiness.FREE;
    }
    return worker.workingTasks < worker.slots() + overdraftTasks
        ? Readiness.OVERDRAFT
        : Readiness.FULL;
  }

  /** The active workers, readiest first. */
  NavigableSet<Worker> byLoad() {
    return byLoad;
  }

  /** The active workers that have room for a waiting task, those with the fewest first. */
  NavigableSet<Worker> withSeats() {
    return withSeats;
  }

  /** The active workers that have one of these ids, hosts or racks, readiest first. */
  List<Worker> at(List<String> locations) {
    return locations.stream()
        .flatMap(location -> byLocation.getOrDefault(location, Set.of()).stream())
        .distinct()
        .sorted(leastLoadedFirst)
        .toList();
  }

  Set<Worker> draining() {
    return draining;
  }

  ClusterShape shape() {
    if (shape == null) {
      Collection<Worker> serving =
          byLoad.isEmpty()
              ? draining
              : byLoad.stream().filter(worker -> worker.benched == byLoad.first().benched).toList();
      shape =
          new ClusterShape(
              serving.size(),
              serving.stream().mapToInt(Worker::slots).sum(),
              serving.stream().mapToLong(worker -> worker.status().memoryBytes()).min().orElse(0));
    }
    return shape;
  }

  private void rank(Worker worker) {
    byLoad.add(worker);
    if (worker.hasSeat() && !worker.benched) {
      withSeats.add(worker);
    }
  }
}
