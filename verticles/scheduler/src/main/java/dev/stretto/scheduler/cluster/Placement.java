package dev.stretto.scheduler.cluster;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.table.SplitGroup.Affinity;
import dev.stretto.scheduler.event.EventLoop;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Hands out the workers' slots to all of a coordinator's queries. Whatever frees room serves the
 * waiters before it returns, so between calls nobody who waits could be served, and a new request
 * has only itself to try. A freed slot goes to the query with the fewest working tasks.
 */
public final class Placement {

  private final EventLoop loop;
  private final Duration noWorkersWait;
  private final WorkerPool pool;
  private final WorkerChooser chooser;
  private final NavigableSet<Share> hungry =
      new TreeSet<>(
          Comparator.<Share>comparingInt(share -> share.workingTasks)
              .thenComparingLong(share -> share.lastGrant));
  private final Set<SlotRequest> seatQueue = new LinkedHashSet<>();
  private final Set<SlotRequest> spareQueue = new LinkedHashSet<>();
  private long grants;

  public Placement(NodeId coordinator, SchedulerSettings settings, EventLoop loop) {
    this.loop = loop;
    this.noWorkersWait = settings.noWorkersWait();
    this.pool = new WorkerPool(settings.overdraftTasks());
    this.chooser = new WorkerChooser(coordinator, pool);
  }

  public Share openShare() {
    return new Share(this, ++grants);
  }

  ClusterShape shape() {
    return pool.shape();
  }

  void add(Worker worker) {
    pool.add(worker);
    membershipChanged();
  }

  void remove(Worker worker) {
    pool.remove(worker);
    membershipChanged();
  }

  void update(Worker worker, WorkerReport report) {
    pool.setBenched(worker, worker.bench.holdsAt(worker.heardAtBeat));
    if (report.node().state() != worker.status().state()) {
      pool.remove(worker);
      worker.report = report;
      add(worker);
      return;
    }
    worker.report = report;
    pool.rerank(worker);
    serveWaiters();
  }

  /** Passes the worker over, at least until its next report. */
  void bench(Worker worker) {
    pool.setBenched(worker, true);
    serveWaiters();
  }

  void submit(SlotRequest request) {
    Worker worker = chooser.choose(request);
    if (worker != null) {
      grant(request, worker);
      return;
    }
    request.share().requests.add(request);
    change(request.share(), () -> queueFor(request).add(request));
    watchForStranding(request);
  }

  boolean withdraw(SlotRequest request) {
    if (!request.share().requests.remove(request)) {
      return false;
    }
    change(request.share(), () -> queueFor(request).remove(request));
    disarm(request);
    return true;
  }

  void setWorking(Slot slot, boolean working) {
    if (slot.working != working && slot.share.slotsHeld.contains(slot)) {
      count(slot, -1);
      slot.working = working;
      count(slot, 1);
      serveWaiters();
    }
  }

  void release(Slot slot) {
    if (slot.share.slotsHeld.remove(slot)) {
      slot.worker().slotsHeld.remove(slot);
      count(slot, -1);
      serveWaiters();
    }
  }

  private void serveWaiters() {
    boolean served = true;
    while (served) {
      served =
          serveHungriest() || (pool.hasSeat() && serveFirst(seatQueue)) || serveFirst(spareQueue);
    }
  }

  private boolean serveHungriest() {
    for (Share share : hungry) {
      if (!chooser.mayHaveRoomFor(share)) {
        return false;
      }
      if (serveFirst(share.slotQueue)) {
        return true;
      }
    }
    return false;
  }

  private boolean serveFirst(Set<SlotRequest> queue) {
    for (SlotRequest request : queue) {
      Worker worker = chooser.choose(request);
      if (worker != null) {
        withdraw(request);
        grant(request, worker);
        return true;
      }
    }
    return false;
  }

  private void grant(SlotRequest request, Worker worker) {
    Share share = request.share();
    Slot slot = new Slot(share, worker, request.demand());
    share.slotsHeld.add(slot);
    share.workersUsed().add(worker);
    worker.slotsHeld.add(slot);
    count(slot, 1);
    request.answer.complete(slot);
  }

  /** Adds the slot to its worker's and its query's totals, or takes it away. */
  private void count(Slot slot, int sign) {
    Worker worker = slot.worker();
    Share share = slot.share;
    int working = slot.working ? sign : 0;
    worker.workingTasks += working;
    worker.busySlots += working * slot.width();
    worker.waitingTasks += sign - working;
    pool.rerank(worker);
    change(
        share,
        () -> {
          share.workingTasks += working;
          share.lastGrant = sign > 0 ? ++grants : share.lastGrant;
        });
  }

  private void change(Share share, Runnable change) {
    hungry.remove(share);
    change.run();
    if (!share.slotQueue.isEmpty()) {
      hungry.add(share);
    }
  }

  private Set<SlotRequest> queueFor(SlotRequest request) {
    return switch (request.demand().kind()) {
      case SLOT -> request.share().slotQueue;
      case SEAT -> seatQueue;
      case SPARE_SLOT -> spareQueue;
    };
  }

  private void membershipChanged() {
    serveWaiters();
    hungry.forEach(share -> share.slotQueue.forEach(this::watchForStranding));
  }

  private void watchForStranding(SlotRequest request) {
    if (request.demand().kind() != Demand.Kind.SLOT || chooser.anyEligible(request)) {
      disarm(request);
    } else if (request.stranded == null) {
      request.stranded = loop.after(noWorkersWait, () -> refuse(request));
    }
  }

  private static void disarm(SlotRequest request) {
    if (request.stranded != null) {
      request.stranded.cancel();
      request.stranded = null;
    }
  }

  private void refuse(SlotRequest request) {
    withdraw(request);
    Demand demand = request.demand();
    String missing = "No worker was available to run the query";
    if (demand.sparesLastWorker()) {
      missing = "Workers died under one of the query's tasks, and none could be spared to retry it";
    } else if (demand.locality().affinity() == Affinity.HARD) {
      missing = "No worker was available at " + demand.locality().locations();
    }
    String message = "%s (waited %d s)".formatted(missing, noWorkersWait.toSeconds());
    request.answer.fail(
        new StrettoException(Failure.retriable(ErrorCode.NO_NODES_AVAILABLE, message)));
  }
}
