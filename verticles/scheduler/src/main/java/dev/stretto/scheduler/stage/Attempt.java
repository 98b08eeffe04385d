package dev.stretto.scheduler.stage;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerCommand.StartTask;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.scheduler.cluster.Demand;
import dev.stretto.scheduler.cluster.Slot;
import dev.stretto.scheduler.cluster.Worker;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a task on one worker, and then the output that it left there. */
public final class Attempt {
  private final AttemptId id;
  private final Task task;
  private final Slot slot;
  private final QueryContext query;
  private final List<Feed> feeds;
  private final List<Feed> readers = new ArrayList<>();
  private final Promise<Void> acknowledged = Promise.promise();
  private final Promise<Void> ended = Promise.promise();
  private final AttemptTimes times;

  private TaskState state = TaskState.PLANNED;
  private @Nullable TaskUpdate latest;
  private @Nullable Failure failure;

  private boolean discarded;
  private boolean reachedClient;
  private boolean consumed;

  /** Set when a finished input is lost that this attempt may or may not have read already. */
  private @Nullable Failure lostInput;

  Attempt(AttemptId id, Task task, Slot slot) {
    this.id = id;
    this.task = task;
    this.slot = slot;
    this.query = task.stage().query();
    this.feeds = task.work().inputs().stream().map(portion -> new Feed(this, portion)).toList();
    this.times = new AttemptTimes(query.turns());
  }

  void start() {
    Stage plan = task.stage().plan();
    TaskSpec spec =
        new TaskSpec(
            id,
            plan.fragment(),
            plan.output(),
            task.work().splits(),
            feeds.stream().map(Feed::open).toList(),
            slot.demand().room(),
            task.stage().feedsClient(),
            query.session().timeZone(),
            query.session().startMillis());
    Turns turns = query.turns();
    turns.when(query.commands().send(this, new StartTask(spec)), acknowledged::tryComplete);
    slot.onSilence(() -> turns.execute(() -> query.recovery().fellSilent(this)));
    accountForSlot();
    query.progress().stateChanged(this);
  }

  /** Tells the worker of more producers, once it knows the task. */
  void extend(AddProducers producers) {
    query.turns().then(acknowledged.future(), unused -> query.commands().send(this, producers));
    accountForSlot();
  }

  /** The one way in for a worker's word. Repeated and late updates change nothing. */
  public void update(TaskUpdate update) {
    if (!isLive()) {
      // A start that was delayed past its release leaves a task that nobody wants.
      if (discarded && update.state().compareTo(TaskState.FINISHED) <= 0) {
        query.commands().release(this);
      }
      return;
    }
    slot.renew();
    if (latest != null && update.version() <= latest.version()) {
      return;
    }
    latest = update;
    acknowledged.tryComplete();
    switch (update.state()) {
      case PLANNED, RUNNING -> progressed(update.state());
      case FINISHED -> {
        end(TaskState.FINISHED);
        task.succeeded(this);
      }
      case CANCELED, ABORTED, FAILED -> query.recovery().failed(this, update);
    }
  }

  /** Stops the attempt if it runs, and gives up its output. */
  void discard(TaskState endState, @Nullable Failure cause) {
    discarded = true;
    if (isLive()) {
      failure = cause;
      end(endState);
    }
    query.commands().release(this);
  }

  /** Restarts the attempt if it turns out to need the input, by waiting for it. */
  void doubt(Failure cause) {
    lostInput = cause;
    restartIfStuck();
  }

  /** Some of its rows have gone to the client, and cannot be taken back. */
  public void markDelivered() {
    reachedClient = true;
  }

  /** The client has had all that it made, so its worker is no longer needed. */
  public void markConsumed() {
    consumed = true;
    TaskUpdate last = Objects.requireNonNull(latest);
    TaskOutput made = output();
    TaskOutput sizes =
        new TaskOutput(
            made.bucketRows(), made.bucketBytes(), made.summaries(), null, made.written());
    latest =
        new TaskUpdate(id, last.version(), state, null, false, last.stats(), sizes, null, null);
    query.commands().release(this);
  }

  public AttemptId id() {
    return id;
  }

  public OutputLocation location() {
    return new OutputLocation(id, worker().id(), worker().status().uri());
  }

  public boolean isFinished() {
    return state == TaskState.FINISHED;
  }

  public boolean isDiscarded() {
    return discarded;
  }

  public boolean hasReachedClient() {
    return reachedClient;
  }

  boolean isParked() {
    return waitingFor() == WaitReason.SLOW_CLIENT;
  }

  /** Only for a finished attempt. */
  public TaskOutput output() {
    return Objects.requireNonNull(Objects.requireNonNull(latest).output());
  }

  Task task() {
    return task;
  }

  Slot slot() {
    return slot;
  }

  Worker worker() {
    return slot.worker();
  }

  boolean isLive() {
    return !state.isDone();
  }

  boolean isConsumed() {
    return consumed;
  }

  boolean isSpeculative() {
    return slot.demand().kind() == Demand.Kind.SPARE_SLOT;
  }

  /** Whether its worker is known to have had it. */
  boolean wasAcknowledged() {
    return acknowledged.future().isComplete();
  }

  Future<Void> ended() {
    return ended.future();
  }

  boolean isStarved() {
    return waitingFor() == WaitReason.INPUT_DATA || waitingFor() == WaitReason.BUILD_INPUT;
  }

  @Nullable WaitReason waitingFor() {
    return latest == null || !isLive() ? null : latest.waitingFor();
  }

  AttemptTimes times() {
    return times;
  }

  boolean hasRows() {
    return isFinished()
        ? output().bucketRows().stream().anyMatch(rows -> rows > 0)
        : latest != null && latest.hasOutput();
  }

  boolean mayHaveRowsIn(List<Integer> buckets) {
    return !isFinished()
        || buckets.stream().anyMatch(bucket -> output().bucketRows().get(bucket) > 0);
  }

  void readBy(Feed feed) {
    readers.add(feed);
  }

  /** The inputs, of attempts live or ended, that were given this attempt's output. */
  List<Feed> readers() {
    return readers;
  }

  TaskStats stats() {
    return latest == null ? TaskStats.NONE : latest.stats();
  }

  TaskStatus status() {
    return new TaskStatus(
        id.stage(),
        id.task(),
        id.attempt(),
        worker().id(),
        state,
        waitingFor(),
        isSpeculative(),
        task.work().splitCount(),
        times.createdAt(),
        times.startedAt(),
        times.endedAt(),
        stats(),
        failure);
  }

  private void progressed(TaskState reported) {
    if (state == TaskState.PLANNED && reported == TaskState.RUNNING) {
      state = TaskState.RUNNING;
      times.started();
      query.progress().stateChanged(this);
    } else {
      query.progress().detailsChanged(this);
    }
    accountForSlot();
    feeds.forEach(Feed::consumerMoved);
    task.progressed(this);
    restartIfStuck();
  }

  /** Not if that would fail the query: the wait may be for another input, and a read times out. */
  private void restartIfStuck() {
    if (lostInput != null && isStarved() && !Recovery.reachesClient(this)) {
      task.discard(this, TaskState.ABORTED, lostInput);
    }
  }

  /** An attempt that may have to wait, for a producer or for the client, lends out its slot. */
  private void accountForSlot() {
    boolean working = !isParked() && feeds.stream().allMatch(Feed::isSealed);
    times.setWorking(working);
    slot.setWorking(working);
  }

  private void end(TaskState endState) {
    state = endState;
    times.ended(isFinished());
    feeds.forEach(Feed::close);
    slot.release();
    task.stage().live().ended(this);
    query.progress().stateChanged(this);
    ended.complete();
  }
}
