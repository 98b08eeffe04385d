package dev.stretto.scheduler.cluster;

import dev.stretto.model.task.TaskSpec.Room;

/**
 * One attempt's place on a worker. It counts against the worker's slots while the attempt works.
 */
public final class Slot {
  private static final Runnable NOBODY_LISTENS = () -> {};

  private final Worker worker;
  private final Demand demand;
  private Runnable onSilence = NOBODY_LISTENS;

  final Share share;
  boolean working;
  long heardAtBeat;

  Slot(Share share, Worker worker, Demand demand) {
    this.share = share;
    this.worker = worker;
    this.demand = demand;
    this.working = demand.kind() != Demand.Kind.SEAT;
    this.heardAtBeat = worker.heardAtBeat;
  }

  public Worker worker() {
    return worker;
  }

  public Demand demand() {
    return demand;
  }

  /** Lends the slot out while the attempt waits, or takes it back. */
  public void setWorking(boolean working) {
    share.placement.setWorking(this, working);
  }

  /** The worker has mentioned the attempt. */
  public void renew() {
    heardAtBeat = worker.heardAtBeat;
  }

  /** Calls back if the worker goes on reporting for a whole lease with no word of the attempt. */
  public void onSilence(Runnable action) {
    onSilence = action;
  }

  /** The worker was overtaken, or could not be reached: others are preferred for a while. */
  public void benchWorker() {
    worker.bench.faultAt(worker.heardAtBeat);
    share.placement.bench(worker);
  }

  /** Idempotent. */
  public void release() {
    onSilence = NOBODY_LISTENS;
    share.placement.release(this);
  }

  void fallSilent() {
    onSilence.run();
  }

  int width() {
    return demand.room() == Room.ONE_SLOT ? 1 : worker.slots();
  }
}
