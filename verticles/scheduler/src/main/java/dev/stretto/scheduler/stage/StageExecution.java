package dev.stretto.scheduler.stage;

import dev.stretto.model.status.StageState;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.EnumMap;
import java.util.Map;

/**
 * One attempt at a stage. Its state only moves forward, and each state has a future. When output of
 * an ended execution is lost and wanted again, a new execution runs just the tasks that made it.
 */
public final class StageExecution {
  private final int number;
  private final Turns turns;
  private final Runnable onChange;
  private final Map<StageState, Promise<Void>> awaited = new EnumMap<>(StageState.class);
  private StageState state = StageState.PLANNED;

  StageExecution(int number, Turns turns, Runnable onChange) {
    this.number = number;
    this.turns = turns;
    this.onChange = onChange;
  }

  /** Completes when every task has been placed, or the execution has ended. */
  public Future<Void> scheduled() {
    return reached(StageState.SCHEDULED);
  }

  /** Completes when the execution has ended, in any way. */
  public Future<Void> done() {
    return reached(StageState.FINISHED);
  }

  /** Completes at this state or any later one. Those who wait wake in a turn of their own. */
  public Future<Void> reached(StageState wanted) {
    return state.compareTo(wanted) >= 0
        ? Future.succeededFuture()
        : awaited.computeIfAbsent(wanted, unused -> Promise.promise()).future();
  }

  public StageState state() {
    return state;
  }

  public boolean isDone() {
    return state.isDone();
  }

  int number() {
    return number;
  }

  /** Does nothing if the execution is already there, or past it. */
  void moveTo(StageState next) {
    if (!state.canMoveTo(next)) {
      return;
    }
    state = next;
    onChange.run();
    awaited.forEach(
        (wanted, promise) -> {
          if (wanted.compareTo(next) <= 0) {
            turns.execute(promise::complete);
          }
        });
    awaited.keySet().removeIf(wanted -> wanted.compareTo(next) <= 0);
  }
}
