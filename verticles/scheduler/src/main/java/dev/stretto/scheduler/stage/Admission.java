package dev.stretto.scheduler.stage;

import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.cluster.Demand;
import dev.stretto.scheduler.cluster.Share;
import dev.stretto.scheduler.cluster.Slot;
import dev.stretto.scheduler.cluster.SlotRequest;
import dev.stretto.scheduler.event.Condition;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's way to a worker: it waits until it has something to do and its output is wanted,
 * and then for a slot.
 *
 * <p>No query can deadlock here. An attempt with complete inputs waits for nobody, so its slot
 * comes back. One that starts early takes a seat, which is not a slot, and if no seat comes free it
 * starts as the first kind.
 */
final class Admission {
  private final StageRun stage;
  private final Turns turns;
  private final StageExecution execution;
  private final Demand demand;
  private final boolean mayStartEarly;
  private final Promise<Slot> admitted = Promise.promise();
  private @Nullable SlotRequest request;
  private Runnable endWait = () -> {};

  private Admission(
      StageRun stage, StageExecution execution, Demand demand, boolean mayStartEarly) {
    this.stage = stage;
    this.turns = stage.query().turns();
    this.execution = execution;
    this.demand = demand;
    this.mayStartEarly = mayStartEarly;
  }

  /** Completes with a slot that can be used at once, or never if the execution ends first. */
  static Future<Slot> await(
      StageRun stage, StageExecution execution, Demand demand, boolean mayStartEarly) {
    Admission admission = new Admission(stage, execution, demand, mayStartEarly);
    admission.advance();
    return admission.admitted.future();
  }

  /** Leaves placement's queue. False if a slot is already on its way. */
  boolean cancel() {
    if (request == null || !request.cancel()) {
      return false;
    }
    leaveQueue();
    return true;
  }

  private void advance() {
    if (execution.isDone()) {
      return;
    }
    StageInputs inputs = stage.inputs();
    Condition startable = mayStartEarly ? inputs.flowing() : inputs.complete();
    Condition wanted = stage.output().wanted();
    if (!startable.holds()) {
      waitFor(inputs.waitReason(), startable);
    } else if (!wanted.holds()) {
      waitFor(stage.feedsClient() ? WaitReason.SLOW_CLIENT : WaitReason.SLOW_CONSUMER, wanted);
    } else if (inputs.complete().holds()) {
      ask(demand, inputs.complete());
    } else {
      SlotRequest seat = ask(demand.as(Demand.Kind.SEAT), startable);
      turns.then(inputs.complete().reached(), unused -> giveUp(seat));
    }
  }

  private void waitFor(WaitReason reason, Condition condition) {
    turns.then(stage.waits().during(reason, condition.reached()), unused -> advance());
  }

  private SlotRequest ask(Demand asked, Condition premise) {
    Share share = stage.query().share();
    SlotRequest asking = share.request(asked);
    if (!asking.granted().isComplete()) {
      request = asking;
      stage.queued().add(this);
      if (asked.kind() != Demand.Kind.SPARE_SLOT) {
        endWait = stage.waits().begin(WaitReason.SLOT);
      }
    }
    turns.when(asking.granted(), slot -> granted(slot, premise));
    return asking;
  }

  private void giveUp(SlotRequest seat) {
    if (request == seat && cancel()) {
      advance();
    }
  }

  /** Anything may have been lost while the request waited. */
  private void granted(Slot slot, Condition premise) {
    leaveQueue();
    boolean needsSlotAfterAll =
        slot.demand().kind() == Demand.Kind.SEAT && stage.inputs().complete().holds();
    if (execution.isDone() || slot.worker().isLost() || !premise.holds() || needsSlotAfterAll) {
      slot.release();
      advance();
    } else {
      admitted.complete(slot);
    }
  }

  private void leaveQueue() {
    request = null;
    stage.queued().remove(this);
    endWait.run();
    endWait = () -> {};
  }
}
