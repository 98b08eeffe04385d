package dev.stretto.scheduler.cluster;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.status.NodeStatus;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which workers are in service. Leases are counted in the coordinator's own heartbeats, not
 * by the clock, and a heartbeat that comes late does not count: when this process or its machine
 * stalls, the workers' reports stall with it, and their silence proves nothing.
 */
public final class WorkerRegistry {
  public static final Duration BEAT = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger(WorkerRegistry.class);
  private static final long LATE_BEAT_MILLIS = BEAT.toMillis() * 3 / 2;

  /** A worker that is silent for longer gets no new task, which might only be lost with it. */
  private static final int TOLERATED_BEATS = 2;

  private final Placement placement;
  private final long leaseBeats;
  private final Consumer<NodeStatus> onChange;
  private final Consumer<Worker> onLoss;
  private final Map<NodeId, Worker> workers = new LinkedHashMap<>();
  private final Probation probation = new Probation();
  private long beats;
  private long lastBeatAt;

  public WorkerRegistry(
      Placement placement, Duration lease, Consumer<NodeStatus> onChange, Consumer<Worker> onLoss) {
    this.placement = placement;
    this.leaseBeats = Math.max(2, lease.dividedBy(BEAT));
    this.onChange = onChange;
    this.onLoss = onLoss;
  }

  /** The worker that sent the report, unless the report is stale. */
  public Optional<Worker> reported(WorkerReport report) {
    NodeId id = report.node().id();
    Worker worker = workers.get(id);
    if (report.node().state() == NodeStatus.State.GONE) {
      left(id);
      return Optional.empty();
    }
    if (worker == null) {
      return probation.passes(id, beats) ? Optional.of(register(report)) : Optional.empty();
    }
    if (report.version() <= worker.report.version()) {
      return Optional.empty();
    }
    renew(worker, report);
    return Optional.of(worker);
  }

  /** The cluster manager has lost the node, which need not be a worker. */
  public void left(NodeId node) {
    probation.begin(node);
    Worker worker = workers.get(node);
    if (worker != null) {
      lose(worker, "it left the cluster");
    }
  }

  public void beat(long now) {
    boolean punctual = now - lastBeatAt <= LATE_BEAT_MILLIS;
    lastBeatAt = now;
    if (punctual) {
      beats++;

      List.copyOf(workers.values()).forEach(this::checkLease);
    }
  }

  private Worker register(WorkerReport report) {
    Worker worker = new Worker(report);
    worker.heardAtBeat = beats;
    workers.put(worker.id(), worker);
    LOG.debug("Worker {} is in service with {} slots", worker, worker.slots());
    placement.add(worker);
    onChange.accept(report.node());
    return worker;
  }

  private void renew(Worker worker, WorkerReport report) {
    boolean changed = !report.node().equals(worker.status());
    // Judged by the previous report, whose news of tasks has reached their queries by now.
    worker.slotsHeld.stream()
        .filter(slot -> worker.heardAtBeat - slot.heardAtBeat >= leaseBeats)
        .forEach(Slot::fallSilent);
    worker.heardAtBeat = beats;
    placement.update(worker, report);
    if (changed) {
      onChange.accept(report.node());
    }
  }

  private void checkLease(Worker worker) {
    long silentBeats = beats - worker.heardAtBeat;
    if (silentBeats > leaseBeats) {
      lose(worker, "its lease ran out");
    } else if (silentBeats > TOLERATED_BEATS) {
      placement.bench(worker);
    }
  }

  private void lose(Worker worker, String why) {
    LOG.info("Worker {} is out of service: {}", worker, why);
    workers.remove(worker.id());
    probation.begin(worker.id());
    worker.lost = true;
    placement.remove(worker);
    onLoss.accept(worker);
    onChange.accept(worker.status().asGone());
  }
}
