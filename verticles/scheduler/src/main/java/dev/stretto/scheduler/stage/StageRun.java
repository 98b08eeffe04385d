package dev.stretto.scheduler.stage;

import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.cluster.Slot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage for the length of its query: its tasks, what they have made, and its current execution.
 *
 * <p>While an execution is live, each task has finished, has a live attempt, or is waiting for one.
 * Once it has ended, lost output stays lost until a consumer turns out to need it.
 */
public final class StageRun {
  private final QueryContext query;
  private final boolean feedsClient;
  private final StageInputs inputs;
  private final StageOutput output;
  private final Waits waits;
  private final Stragglers stragglers = new Stragglers(this);
  private final Set<StageRun> consumers = new LinkedHashSet<>();
  private final List<Task> tasks = new ArrayList<>();
  private final Set<Task> missing = new LinkedHashSet<>();
  private final LiveAttempts live = new LiveAttempts();
  private final Set<Admission> queued = new LinkedHashSet<>();
  private final Function<StageRun, StageScheduler> schedulers;

  private Stage plan;
  private StageId section;
  private StageExecution execution;
  private @Nullable StageScheduler scheduler;
  private boolean hasAllTasks;

  private int totalSplits;
  private int completedSplits;

  StageRun(
      QueryContext query,
      Stage plan,
      boolean feedsClient,
      Function<StageRun, StageScheduler> schedulers) {
    this.query = query;
    this.plan = plan;
    this.section = plan.id();
    this.feedsClient = feedsClient;
    this.schedulers = schedulers;
    this.inputs = new StageInputs(query.turns());
    this.output = new StageOutput(this, query.turns());
    this.waits = new Waits(query.turns(), () -> query.progress().detailsChanged(this));
    this.execution = newExecution(0);
  }

  // What the query does to a stage.

  /** Starts scheduling, unless the execution has begun or been cancelled already. */
  public void begin() {
    if (execution.state() != StageState.PLANNED) {
      return;
    }
    waits.clear();
    execution.moveTo(StageState.SCHEDULING);
    if (scheduler == null) {
      scheduler = schedulers.apply(this);
    }
    scheduler.schedule(execution);
    missing.forEach(Task::run);
    inputs.producers().forEach(StageRun::restoreOutput);
    advance();
  }

  /** Ends the execution, and stops its attempts. Output of finished tasks is kept. */
  public void end(StageState state) {
    if (execution.isDone()) {
      return;
    }
    waits.clear();
    stragglers.stop();
    List.copyOf(queued).forEach(Admission::cancel);
    execution.moveTo(state);
    live.all().forEach(attempt -> attempt.task().discard(attempt, stoppedBy(state), null));
  }

  /** As the query ends: closes the record, and sets off no recovery. */
  public void abandon(StageState state) {
    waits.clear();
    live.all().forEach(attempt -> attempt.discard(stoppedBy(state), null));
    execution.moveTo(state);
  }

  /** Marks the attempt and this stage as the cause of the query's failure, which is returned. */
  StrettoException fail(Attempt attempt, Failure cause) {
    attempt.discard(TaskState.FAILED, cause);
    abandon(StageState.FAILED);
    return new StrettoException(cause);
  }

  /** Frees the output that is kept. It is made again if a retry needs it after all. */
  void releaseOutput() {
    attempts()
        .filter(Attempt::isFinished)
        .toList()
        .forEach(attempt -> attempt.task().discard(attempt, TaskState.CANCELED, null));
  }

  // What its scheduler does.

  void countSplits(int more) {
    totalSplits += more;
    query.progress().detailsChanged(this);
  }

  /** Adds a task that finds its own slot. */
  void addTask(Work work) {
    taskMissing(newTask(work));
  }

  void addTask(Work work, Slot slot) {
    newTask(work).start(slot);
  }

  void noMoreTasks() {
    hasAllTasks = true;
    output.changed();
    advance();
  }

  // What its tasks report.

  void attemptStarted(Attempt attempt) {
    live.started(attempt);
    missing.remove(attempt.task());
    advance();
  }

  void attemptProgressed(Attempt attempt) {
    live.progressed(attempt);
    if (hasPlacedAllTasks()) {
      execution.moveTo(StageState.RUNNING);
    }
    output.wanted().recheck();
  }

  void taskFinished(Attempt attempt, boolean forFirstTime) {
    completedSplits += forFirstTime ? attempt.task().work().splitCount() : 0;
    stragglers.finished(attempt);
    Objects.requireNonNull(scheduler).taskFinished();
    advance();
  }

  /** The task has neither output nor a live attempt. */
  void taskMissing(Task task) {
    missing.add(task);
    if (!execution.isDone()) {
      task.run();
      inputs.producers().forEach(StageRun::restoreOutput);
    } else if (feedsClient || consumers.stream().anyMatch(StageRun::hasTasksToStart)) {
      restoreOutput();
    }
  }

  // What it is.

  public StageId id() {
    return plan.id();
  }

  public Stage plan() {
    return plan;
  }

  public StageExecution execution() {
    return execution;
  }

  public StageInputs inputs() {
    return inputs;
  }

  public StageOutput output() {
    return output;
  }

  public Waits waits() {
    return waits;
  }

  /** The root stage of its section. */
  StageId section() {
    return section;
  }

  public void joinSection(StageId root) {
    section = root;
  }

  void replan(Stage replanned) {
    plan = replanned;
  }

  QueryContext query() {
    return query;
  }

  boolean feedsClient() {
    return feedsClient;
  }

  Set<StageRun> consumers() {
    return consumers;
  }

  List<Task> tasks() {
    return tasks;
  }

  Stream<Attempt> attempts() {
    return tasks.stream().flatMap(task -> task.attempts().stream());
  }

  LiveAttempts live() {
    return live;
  }

  /** Its attempts that are in placement's queue. */
  Set<Admission> queued() {
    return queued;
  }

  boolean hasAllTasks() {
    return hasAllTasks;
  }

  boolean hasPlacedAllTasks() {
    return hasAllTasks && missing.isEmpty();
  }

  /** How many splits have been read to the end. */
  int completedSplits() {
    return completedSplits;
  }

  /** Whether an attempt whose rows are on offer waits for the client to read them. */
  public boolean hasParkedAttempt() {
    return live.anyParked();
  }

  /** What keeps it from starting more tasks, or else what all of its tasks wait for. */
  @Nullable WaitReason waitingFor() {
    WaitReason reason = waits.current();
    if (reason == WaitReason.SLOT && query.share().cluster().workers() == 0) {
      return WaitReason.NO_WORKERS;
    }
    return reason == null ? live.waitingFor() : reason;
  }

  StageStatus status() {
    return new StageStatus(
        id(),
        execution.number(),
        execution.state(),
        execution.isDone() ? null : waitingFor(),
        inputs.producers().stream().map(StageRun::id).toList(),
        section,
        totalSplits,
        completedSplits,
        live.totalStats(),
        waits.millis());
  }

  private static TaskState stoppedBy(StageState end) {
    return end == StageState.CANCELED ? TaskState.CANCELED : TaskState.ABORTED;
  }

  private Task newTask(Work work) {
    Task task = new Task(this, tasks.size(), work);
    tasks.add(task);
    return task;
  }

  private boolean hasTasksToStart() {
    return !execution.isDone() && !hasPlacedAllTasks();
  }

  /** Starts a new execution, if the last one has ended and some output is missing. */
  private void restoreOutput() {
    if (execution.isDone() && !output.isComplete()) {
      execution = newExecution(execution.number() + 1);
      begin();
    }
  }

  private void advance() {
    if (output.isComplete()) {
      end(StageState.FINISHED);
    } else if (hasAllTasks && !execution.isDone()) {
      execution.moveTo(
          missing.isEmpty() ? StageState.SCHEDULED : StageState.FINISHED_TASK_SCHEDULING);
      stragglers.watch();
    }
  }

  private StageExecution newExecution(int number) {
    StageExecution next =
        new StageExecution(number, query.turns(), () -> query.progress().stateChanged(this));
    query.turns().then(next.done(), unused -> inputs.producers().forEach(StageRun::consumerEnded));
    return next;
  }

  /** This is how a met LIMIT reaches upstream: a stage that nobody reads any more is cancelled. */
  private void consumerEnded() {
    if (consumers.stream().allMatch(consumer -> consumer.execution.isDone())) {
      end(StageState.CANCELED);
      query.retention().consumed(this);
    }
  }
}
