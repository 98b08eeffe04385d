package dev.stretto.scheduler.stage;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec.Room;
import dev.stretto.scheduler.cluster.Demand;
import dev.stretto.scheduler.cluster.Slot;
import dev.stretto.scheduler.event.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a stage's work, and its attempts. At most one attempt is published at a time, and
 * only a published attempt is ever read: that is what makes each split count exactly once.
 */
final class Task {
  private final StageRun stage;
  private final int number;
  private final Work work;
  private final List<Attempt> attempts = new ArrayList<>(1);
  private final RetryHistory history = new RetryHistory();

  private @Nullable Attempt published;
  private @Nullable Failure lastSetback;
  private @Nullable Attempt lastFinished;
  private @Nullable StageExecution awaitingSlotIn;

  Task(StageRun stage, int number, Work work) {
    this.stage = stage;
    this.number = number;
    this.work = work;
  }

  /** Gets the task an attempt, unless it is waiting for one already. */
  void run() {
    StageExecution execution = stage.execution();
    if (awaitingSlotIn == execution) {
      return;
    }
    awaitingSlotIn = execution;
    Turns turns = stage.query().turns();
    turns.when(
        history.pause(turns),
        unused -> {
          voidEarlierOutput();
          turns.then(Admission.await(stage, execution, demand(), mayStartEarly()), this::start);
        });
  }

  /** Starts a second attempt beside the straggler, if a slot is to spare before it ends. */
  void speculate(Attempt straggler) {
    Demand demand =
        new Demand(
            Demand.Kind.SPARE_SLOT,
            straggler.slot().demand().room(),
            work.batch().locality(),
            straggler.worker().id(),
            false);
    stage
        .query()
        .turns()
        .then(
            Admission.await(stage, stage.execution(), demand, false),
            slot -> {
              if (straggler.isLive() && !Recovery.reachesClient(straggler)) {
                start(slot);
              } else {
                slot.release();
              }
            });
  }

  void start(Slot slot) {
    awaitingSlotIn = null;
    Attempt attempt =
        new Attempt(
            new AttemptId(stage.query().id(), stage.id(), number, attempts.size()), this, slot);
    attempts.add(attempt);
    stage.attemptStarted(attempt);
    attempt.start();
  }

  /** A running attempt's rows may be streamed as soon as it has some. */
  void progressed(Attempt attempt) {
    if (published == null && attempt.hasRows() && stage.output().streams()) {
      publish(attempt);
    }
    stage.attemptProgressed(attempt);
  }

  /** The first attempt to finish counts, unless the client already has rows of its rival. */
  void succeeded(Attempt attempt) {
    if (published != null && published != attempt && Recovery.reachesClient(published)) {
      attempt.discard(TaskState.CANCELED, null);
      return;
    }
    for (Attempt rival : liveAttempts()) {
      if (attempt.isSpeculative()) {
        rival.slot().benchWorker();
      }
      drop(rival, TaskState.CANCELED, null);
    }
    boolean forFirstTime = lastFinished == null;
    lastFinished = attempt;
    history.finished();
    publish(attempt);
    stage.taskFinished(attempt, forFirstTime);
  }

  /** Gives up an attempt, live or finished. The task runs again if it is left with none. */
  void discard(Attempt attempt, TaskState endState, @Nullable Failure cause) {
    if (attempt.isDiscarded()) {
      return;
    }
    drop(attempt, endState, cause);
    if (published == null && liveAttempts().isEmpty()) {
      stage.taskMissing(this);
    }
  }

  StageRun stage() {
    return stage;
  }

  Work work() {
    return work;
  }

  RetryHistory history() {
    return history;
  }

  List<Attempt> attempts() {
    return attempts;
  }

  boolean publishes(Attempt attempt) {
    return published == attempt;
  }

  /** What the task last made, though that may have been lost since. */
  TaskOutput lastOutput() {
    return Objects.requireNonNull(lastFinished).output();
  }

  private void publish(Attempt attempt) {
    if (published != attempt) {
      voidEarlierOutput();
      published = attempt;
    }
    stage.output().publish(attempt);
  }

  private void drop(Attempt attempt, TaskState endState, @Nullable Failure cause) {
    attempt.discard(endState, cause);
    lastSetback = cause == null ? lastSetback : cause;
    if (published == attempt) {
      published = null;
      stage.output().withdraw(attempt);
      Recovery.withdrawn(attempt, cause);
    }
  }

  /**
   * Unless the stage is repeatable, what was made from one attempt cannot be mixed with another.
   */
  private void voidEarlierOutput() {
    if (!stage.plan().repeatable() && !stage.execution().isDone()) {
      attempts.stream()
          .filter(Attempt::isDiscarded)
          .forEach(earlier -> Recovery.voidReaders(earlier, lastSetback));
    }
  }

  private List<Attempt> liveAttempts() {
    return attempts.stream().filter(Attempt::isLive).toList();
  }

  private Demand demand() {
    Room room = stage.plan().distribution() == Distribution.WIDE ? Room.WIDE : Room.ONE_SLOT;
    return history.shape(Demand.slot(room, work.batch().locality()));
  }

  /** Early starts hold memory while they wait, so a stage gets no more than can work at once. */
  private boolean mayStartEarly() {
    return !history.needsRoomAlone()
        && number < Math.max(1, stage.query().share().cluster().slots());
  }
}
