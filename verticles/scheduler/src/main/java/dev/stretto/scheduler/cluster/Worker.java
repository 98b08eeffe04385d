package dev.stretto.scheduler.cluster;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.status.NodeStatus;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One unbroken spell of a worker's service. Lost is final: a worker that wakes after its lease ran
 * out is registered as a new one, and nothing that it ran before counts.
 */
public final class Worker {
  final Set<Slot> slotsHeld = new LinkedHashSet<>();

  final Bench bench = new Bench();

  WorkerReport report;
  long heardAtBeat;

  boolean lost;

  // The pool ranks by these and by the report, and must be told when they change.
  int busySlots;
  int workingTasks;
  int waitingTasks;
  boolean benched;

  Worker(WorkerReport report) {
    this.report = report;
  }

  public NodeId id() {
    return status().id();
  }

  public NodeStatus status() {
    return report.node();
  }

  public boolean isLost() {
    return lost;
  }

  boolean isActive() {
    return !lost && status().state() == NodeStatus.State.ACTIVE;
  }

  int slots() {
    return status().slots();
  }

  double load() {
    return (double) (busySlots + report.slotsTakenByOthers()) / slots();
  }

  boolean hasFreeSlot() {
    return busySlots + report.slotsTakenByOthers() < slots();
  }

  /** Half of the worker's cap, which leaves the rest to tasks that park and other coordinators. */
  boolean hasSeat() {
    return waitingTasks < report.maxWaitingTasks() / 2;
  }

  /** The names that a split's affinity may use for this worker. */
  List<String> locations() {
    return Stream.of(id().value(), URI.create(status().uri()).getHost(), status().rack())
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  @Override
  public String toString() {
    return id().toString();
  }
}
