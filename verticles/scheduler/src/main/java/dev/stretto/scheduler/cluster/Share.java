package dev.stretto.scheduler.cluster;

import dev.stretto.model.plan.ClusterShape;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One query's account with placement. */
public final class Share {
  private final Set<Worker> workersUsed = new LinkedHashSet<>();

  final Placement placement;
  final Set<Slot> slotsHeld = new LinkedHashSet<>();
  final Set<SlotRequest> requests = new LinkedHashSet<>();
  final Set<SlotRequest> slotQueue = new LinkedHashSet<>();

  // Placement sorts by these.
  int workingTasks;
  long lastGrant;

  Share(Placement placement, long lastGrant) {
    this.placement = placement;
    this.lastGrant = lastGrant;
  }

  public SlotRequest request(Demand demand) {
    SlotRequest request = new SlotRequest(this, demand);
    placement.submit(request);
    return request;
  }

  public ClusterShape cluster() {
    return placement.shape();
  }

  /** Every worker that has been granted to the query. */
  public Set<Worker> workersUsed() {
    return workersUsed;
  }

  /** Gives back all that the query holds or waits for. */
  public void close() {
    List.copyOf(requests).forEach(SlotRequest::cancel);
    List.copyOf(slotsHeld).forEach(Slot::release);
  }
}
