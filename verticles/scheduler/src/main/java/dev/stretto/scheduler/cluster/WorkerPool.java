package dev.stretto.scheduler.cluster;

import dev.stretto.model.plan.ClusterShape;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workers in service, indexed so that the best one for a task is found at once. */
final class WorkerPool {
  /** How ready a worker is for one more task, best first. */
  enum Readiness {
    FREE,
    OVERDRAFT,
    FULL
  }

  /** A benched worker comes after all others, so it gets a task only when no other could. */
  private record Rank(boolean benched, Readiness readiness, double load) {
    static final Comparator<Rank> BEST_FIRST =
        Comparator.comparing(Rank::benched)
            .thenComparing(Rank::readiness)
            .thenComparingDouble(Rank::load);
  }

  private final int overdraftTasks;
  private final Ranking<Rank> active = new Ranking<>(Rank.BEST_FIRST);
  private final Ranking<Double> withSeats = new Ranking<>(Comparator.<Double>naturalOrder());
  private final Map<String, Set<Worker>> byLocation = new HashMap<>();
  private final Set<Worker> draining = new LinkedHashSet<>();
  private @Nullable ClusterShape shape;

  WorkerPool(int overdraftTasks) {
    this.overdraftTasks = overdraftTasks;
  }

  void add(Worker worker) {
    shape = null;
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
    active.remove(worker);
    withSeats.remove(worker);
    for (String location : worker.locations()) {
      byLocation.computeIfPresent(
          location, (unused, there) -> there.remove(worker) && there.isEmpty() ? null : there);
    }
  }

  /** To be called whenever the worker's load has changed. */
  void rerank(Worker worker) {
    if (active.contains(worker)) {
      rank(worker);
    }
  }

  void setBenched(Worker worker, boolean benched) {
    if (worker.benched != benched) {
      worker.benched = benched;
      shape = null;
      rerank(worker);
    }
  }

  Readiness readiness(Worker worker) {
    if (worker.hasFreeSlot()) {
      return Readiness.FREE;
    }
    return worker.workingTasks < worker.slots() + overdraftTasks
        ? Readiness.OVERDRAFT
        : Readiness.FULL;
  }

  int activeCount() {
    return active.workers().size();
  }

  /** The two readiest active workers. */
  List<Worker> readiest() {
    return active.leaders();
  }

  boolean hasSeat() {
    return !withSeats.workers().isEmpty();
  }

  /** Of the active workers with room for a waiting task, the two that have the fewest. */
  List<Worker> bestSeats() {
    return withSeats.leaders();
  }

  /** The active workers that have one of these ids, hosts or racks, readiest first. */
  List<Worker> at(List<String> locations) {
    return readiestFirst(
        locations.stream()
            .flatMap(location -> byLocation.getOrDefault(location, Set.of()).stream())
            .distinct());
  }

  /** Readiest first. */
  List<Worker> draining() {
    return readiestFirst(draining.stream());
  }

  /** The workers that a task would go to: benched or draining ones only if there are no others. */
  ClusterShape shape() {
    if (shape == null) {
      List<Worker> fit = active.workers().stream().filter(worker -> !worker.benched).toList();
      Collection<Worker> serving =
          activeCount() == 0 ? draining : fit.isEmpty() ? active.workers() : fit;
      shape = ClusterShape.of(serving.stream().map(Worker::status).toList());
    }
    return shape;
  }

  private List<Worker> readiestFirst(Stream<Worker> workers) {
    return workers.sorted(Comparator.comparing(this::rankOf, Rank.BEST_FIRST)).toList();
  }

  private Rank rankOf(Worker worker) {
    return new Rank(worker.benched, readiness(worker), worker.load());
  }

  private void rank(Worker worker) {
    active.put(worker, rankOf(worker));
    if (worker.hasSeat() && !worker.benched) {
      withSeats.put(worker, (double) worker.waitingTasks / worker.slots());
    } else {
      withSeats.remove(worker);
    }
  }
}
