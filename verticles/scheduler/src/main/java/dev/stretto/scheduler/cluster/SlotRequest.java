package dev.stretto.scheduler.cluster;

import dev.stretto.scheduler.event.EventLoop.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.jspecify.annotations.Nullable;

/** A demand that waits its turn. */
public final class SlotRequest {
  private final Share share;
  private final Demand demand;

  final Promise<Slot> answer = Promise.promise();

  /** Runs while no worker is eligible. */
  @Nullable Deadline stranded;

  SlotRequest(Share share, Demand demand) {
    this.share = share;
    this.demand = demand;
  }

  /**
   * Completes inside placement, so the caller must take it up in a later turn. Fails with
   * NO_NODES_AVAILABLE if no worker is eligible for too long.
   */
  public Future<Slot> granted() {
    return answer.future();
  }

  /** Gives up the place in the queue. False if the request has already left it. */
  public boolean cancel() {
    return share.placement.withdraw(this);
  }

  Share share() {
    return share;
  }

  Demand demand() {
    return demand;
  }
}
