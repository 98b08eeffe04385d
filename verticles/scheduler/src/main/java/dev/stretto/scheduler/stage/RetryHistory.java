package dev.stretto.scheduler.stage;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.task.TaskSpec.Room;
import dev.stretto.scheduler.cluster.Demand;
import dev.stretto.scheduler.cluster.Worker;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What has gone wrong with one task, and what that means for its next attempt. */
final class RetryHistory {
  private static final Duration BACKOFF = Duration.ofMillis(50);

  private int errors;
  private int crashes;
  private boolean ranOutOfMemory;
  private boolean suspected;
  private boolean sparesLastWorker;
  private boolean backsOff;
  private @Nullable NodeId avoid;
  private Future<Void> notBefore = Future.succeededFuture();

  /** Counts an error that may be the task's own or its worker's. Gives the count so far. */
  int erredOn(Worker worker) {
    avoid = worker.id();
    backsOff = errors > 0;
    return ++errors;
  }

  /** Counts a worker that died under the task. Gives the count so far. */
  int crashed() {
    return ++crashes;
  }

  void avoid(Worker worker) {
    avoid = worker.id();
  }

  void ranOutOfMemory() {
    ranOutOfMemory = true;
  }

  void suspect(boolean spareLastWorker) {
    suspected = true;
    sparesLastWorker = spareLastWorker;
  }

  /** A task that has finished once does not crash workers, however often its output is lost. */
  void finished() {
    errors = 0;
    crashes = 0;
    suspected = false;
    sparesLastWorker = false;
  }

  void holdUntil(Future<Void> settled) {
    notBefore = settled;
  }

  boolean needsRoomAlone() {
    return ranOutOfMemory || suspected;
  }

  /** Completes when the next attempt may ask for a slot. */
  Future<Void> pause(Turns turns) {
    if (backsOff) {
      backsOff = false;
      return turns.after(BACKOFF.multipliedBy(errors));
    }
    return notBefore;
  }

  Demand shape(Demand first) {
    return new Demand(
        first.kind(),
        needsRoomAlone() ? Room.ALONE : first.room(),
        first.locality(),
        avoid,
        sparesLastWorker);
  }
}
