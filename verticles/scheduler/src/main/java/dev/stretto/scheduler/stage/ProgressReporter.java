package dev.stretto.scheduler.stage;

import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.event.EventLoop.Deadline;
import dev.stretto.scheduler.event.Turns;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a query's news into few messages for dispatch. Every change of state is kept, in order;
 * of changing figures and reasons only the latest are.
 */
public final class ProgressReporter {
  private static final Duration MAX_DELAY = Duration.ofMillis(10);

  private final QueryId query;
  private final Turns turns;
  private final Consumer<Dispatching> dispatch;
  private final Supplier<Optional<WaitReason>> queryWait;
  private final List<StageStatus> stageChanges = new ArrayList<>();
  private final List<TaskStatus> taskChanges = new ArrayList<>();
  private final List<PlanChange> planChanges = new ArrayList<>();
  private final Set<StageRun> staleStages = new LinkedHashSet<>();
  private final Set<Attempt> staleAttempts = new LinkedHashSet<>();
  private @Nullable QueryPlan newPlan;
  private @Nullable Deadline due;

  public ProgressReporter(
      QueryId query,
      Turns turns,
      Consumer<Dispatching> dispatch,
      Supplier<Optional<WaitReason>> queryWait) {
    this.query = query;
    this.turns = turns;
    this.dispatch = dispatch;
    this.queryWait = queryWait;
  }

  public void stateChanged(StageRun stage) {
    stageChanges.add(stage.status());
    staleStages.remove(stage);
    flushSoon();
  }

  void stateChanged(Attempt attempt) {
    taskChanges.add(attempt.status());
    staleAttempts.remove(attempt);
    detailsChanged(attempt.task().stage());
  }

  void detailsChanged(StageRun stage) {
    staleStages.add(stage);
    flushSoon();
  }

  void detailsChanged(Attempt attempt) {
    staleAttempts.add(attempt);
    detailsChanged(attempt.task().stage());
  }

  public void planChanged(List<PlanChange> changes, @Nullable QueryPlan plan) {
    planChanges.addAll(changes);
    newPlan = plan == null ? newPlan : plan;
    flushSoon();
  }

  /** Sends what there is to tell, if anything. */
  public void flush() {
    if (due == null) {
      return;
    }
    due.cancel();
    due = null;
    staleStages.forEach(stage -> stageChanges.add(stage.status()));
    staleAttempts.forEach(attempt -> taskChanges.add(attempt.status()));
    staleStages.clear();
    staleAttempts.clear();
    dispatch.accept(
        new QueryProgress(
            query,
            queryWait.get().orElse(null),
            drain(stageChanges),
            drain(taskChanges),
            drain(planChanges),
            newPlan));
    newPlan = null;
  }

  private void flushSoon() {
    if (due == null) {
      due = turns.after(MAX_DELAY, this::flush);
    }
  }

  private static <T> List<T> drain(List<T> news) {
    List<T> copy = List.copyOf(news);
    news.clear();
    return copy;
  }
}
