package dev.stretto.scheduler.cluster;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.table.SplitGroup.Affinity;
import dev.stretto.scheduler.cluster.WorkerPool.Readiness;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Picks the worker for one request. It changes nothing. */
final class WorkerChooser {
  private final NodeId coordinator;
  private final WorkerPool pool;

  WorkerChooser(NodeId coordinator, WorkerPool pool) {
    this.coordinator = coordinator;
    this.pool = pool;
  }

  /** The worker that should take the request now, if one can. */
  @Nullable Worker choose(SlotRequest request) {
    Demand demand = request.demand();
    if (demand.kind() == Demand.Kind.SEAT && demand.locality().affinity() != Affinity.HARD) {
      return firstNotAvoided(pool.bestSeats(), demand, pool.activeCount() > 1);
    }
    Worker near = demand.locality().affinity() == Affinity.SOFT ? freeNearby(demand) : null;
    if (near != null) {
      return near;
    }
    Collection<Worker> eligible = eligible(request);
    boolean hasChoice = eligible.size() > 1 || demand.kind() == Demand.Kind.SPARE_SLOT;
    Worker best = firstNotAvoided(eligible, demand, hasChoice);
    return best != null && admits(best, request) ? best : null;
  }

  /** Whether the request could be granted if workers had room. */
  boolean anyEligible(SlotRequest request) {
    return !eligible(request).isEmpty();
  }

  /** False only if no request of the share can have a slot now. */
  boolean mayHaveRoomFor(Share share) {
    return pool.activeCount() == 0
        ? !pool.draining().isEmpty()
        : hasRoom(pool.readiest().get(0), share);
  }

  /** Readiest first. */
  private Collection<Worker> eligible(SlotRequest request) {
    Demand demand = request.demand();
    if (demand.sparesLastWorker() && pool.activeCount() < 2) {
      return List.of();
    }
    if (demand.locality().affinity() == Affinity.HARD) {
      return pool.at(demand.locality().locations());
    }
    return pool.activeCount() == 0 ? lastResort(request.share()) : pool.readiest();
  }

  /** With no active worker, a draining one finishes the queries that it or its own process has. */
  private List<Worker> lastResort(Share share) {
    return pool.draining().stream()
        .filter(worker -> share.workersUsed().contains(worker) || worker.id().equals(coordinator))
        .toList();
  }

  /** A preferred worker with a free slot, or else one in the same rack. */
  private @Nullable Worker freeNearby(Demand demand) {
    List<Worker> preferred = pool.at(demand.locality().locations());
    Worker best = firstNotAvoided(preferred, demand, true);
    if (!isFree(best)) {
      List<String> racks =
          preferred.stream()
              .map(worker -> worker.status().rack())
              .filter(Objects::nonNull)
              .toList();
      best = firstNotAvoided(pool.at(racks), demand, true);
    }
    return isFree(best) ? best : null;
  }

  private static boolean isFree(@Nullable Worker worker) {
    return worker != null && worker.hasFreeSlot() && !worker.benched;
  }

  private boolean admits(Worker worker, SlotRequest request) {
    return switch (request.demand().kind()) {
      case SLOT -> hasRoom(worker, request.share());
      case SEAT -> worker.hasSeat();
      case SPARE_SLOT -> worker.hasFreeSlot();
    };
  }

  /** The overdraft lets a short query run at once beside a long one that holds every slot. */
  private boolean hasRoom(Worker worker, Share share) {
    return worker.hasFreeSlot()
        || (share.workingTasks == 0 && pool.readiness(worker) == Readiness.OVERDRAFT);
  }

  private static @Nullable Worker firstNotAvoided(
      Collection<Worker> workers, Demand demand, boolean hasChoice) {
    for (Worker worker : workers) {
      if (!hasChoice || !worker.id().equals(demand.avoid())) {
        return worker;
      }
    }
    return null;
  }
}
