package dev.stretto.worker.task;

import dev.stretto.engine.instance.Lease;
import dev.stretto.engine.sql.EngineErrors;
import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.buffer.OutputBuffer;
import dev.stretto.exchange.input.Idler;
import dev.stretto.exchange.input.Inbox;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.worker.slot.QueryUsage;
import dev.stretto.worker.slot.Slots;
import dev.stretto.worker.slot.Ticket;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt on this worker. The public methods are the verticle's and never block; the others are
 * for the task's own thread.
 */
public final class Task {
  private static final Logger LOG = LoggerFactory.getLogger(Task.class);

  /** Called on the task's thread. */
  public interface Listener {
    void onFirstOutput(Task task);

    /** The task holds nothing any more but its output. */
    void onExit(Task task);
  }

  private record Outcome(
      TaskState state,
      @Nullable TaskOutput output,
      @Nullable Failure failure,
      @Nullable AttemptId lostInput) {}

  private final TaskSpec spec;
  private final Facilities facilities;
  private final Slots slots;
  private final Listener listener;
  private final Ticket ticket;
  private final OutputBuffer output;
  private final Map<SourceId, Inbox> inboxes = new HashMap<>();
  private final Set<SourceId> unsealed = new HashSet<>();
  private final Meter meter = new Meter();
  private volatile Outcome outcome = new Outcome(TaskState.PLANNED, null, null, null);
  private volatile @Nullable WaitReason waitingFor = WaitReason.SLOT;
  private volatile @Nullable Lease lease;
  private volatile @Nullable Throwable sourceFailure;
  private volatile boolean cancelled;
  private boolean announcedOutput;

  public Task(TaskSpec spec, QueryUsage usage, Facilities facilities, Listener listener) {
    this.spec = spec;
    this.facilities = facilities;
    this.slots = facilities.slots();
    this.listener = listener;
    for (TaskInput input : spec.inputs()) {
      inboxes.put(input.source(), new Inbox(facilities.exchange(), input));
      if (!input.sealed()) {
        unsealed.add(input.source());
      }
    }
    ticket =
        new Ticket(
            spec.attempt(), spec.room(), spec.queryStartMillis(), usage, !unsealed.isEmpty());
    output =
        facilities
            .exchange()
            .outputs()
            .create(spec.attempt(), spec.output().buckets(), spec.feedsClient());
  }

  public AttemptId id() {
    return spec.attempt();
  }

  public void submit(Executor threads) {
    slots.request(ticket, () -> threads.execute(this::run));
  }

  public void addProducers(AddProducers more) {
    inbox(more.source()).add(more.firstIndex(), more.producers(), more.sealedCount());
    if (more.sealedCount() >= 0 && unsealed.remove(more.source()) && unsealed.isEmpty()) {
      slots.markIndependent(ticket);
    }
  }

  /** DuckDB forgets an interrupt that comes before its statement, so repeat this until the exit. */
  public void cancel() {
    cancelled = true;
    output.discard("it has been released");
    inboxes.values().forEach(Inbox::close);
    slots.cancel(ticket);
    Lease current = lease;
    if (current != null) {
      current.interrupt();
    }
  }

  public boolean isCancelled() {
    return cancelled;
  }

  public TaskState state() {
    return outcome.state();
  }

  public @Nullable WaitReason waitingFor() {
    return waitingFor;
  }

  public TaskUpdate update(long version) {
    Outcome now = outcome;
    TaskStats stats = meter.stats(output);
    return new TaskUpdate(
        id(),
        version,
        now.state(),
        now.state().isDone() ? null : waitingFor,
        stats.outputRows() > 0,
        stats,
        now.output(),
        now.failure(),
        now.lostInput());
  }

  private void run() {
    waitingFor = null;
    outcome = new Outcome(TaskState.RUNNING, null, null, null);
    meter.start();
    Outcome end;
    try {
      checkNotStopped();
      TaskOutput made = new FragmentRun(this, spec, facilities, output).run();
      end = new Outcome(TaskState.FINISHED, made, null, null);
    } catch (Exception | Error e) {
      end = cancelled ? new Outcome(TaskState.CANCELED, null, null, null) : failed(e);
    }
    inboxes.values().forEach(Inbox::close);
    meter.stop();
    slots.exit(ticket);
    outcome = end;
    listener.onExit(this);
  }

  private Outcome failed(Throwable thrown) {
    Throwable cause = Objects.requireNonNullElse(sourceFailure, thrown);
    Failure failure =
        cause instanceof OutOfMemoryError
            ? Failure.of(ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT, "A worker ran out of heap memory")
            : EngineErrors.translate(cause);
    if (failure.code() == ErrorCode.GENERIC_INTERNAL_ERROR) {
      LOG.error("Task {} failed unexpectedly", id(), cause);
    } else {
      LOG.debug("Task {} failed: {}", id(), failure.message(), cause);
    }
    return new Outcome(
        TaskState.FAILED,
        null,
        failure,
        cause instanceof LostOutputException lost && !lost.producer().equals(id())
            ? lost.producer()
            : null);
  }

  Meter meter() {
    return meter;
  }

  Inbox inbox(SourceId source) {
    return Objects.requireNonNull(inboxes.get(source), "The task has no input for a remote source");
  }

  void interruptThrough(Lease current) {
    lease = current;
    checkNotStopped();
  }

  void sourceFailed(Throwable cause) {
    if (sourceFailure == null) {
      sourceFailure = cause;
    }
  }

  void checkNotStopped() {
    if (cancelled || sourceFailure != null) {
      throw new CancellationException("The task was stopped");
    }
  }

  /** Between batches: tells of the first page, and parks while the client is far behind. */
  void onMoreToCome() {
    if (!announcedOutput && output.rows() > 0) {
      announcedOutput = true;
      listener.onFirstOutput(this);
    }
    try {
      if (output.isFull()) {
        idle(WaitReason.SLOW_CLIENT, output::awaitRoom);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  void idle(WaitReason reason, Idler.Wait wait) throws InterruptedException {
    long start = System.nanoTime();
    waitingFor = reason;
    slots.lend(ticket);
    wait.block();
    waitingFor = WaitReason.SLOT;
    Semaphore granted = new Semaphore(0);
    slots.reclaim(ticket, granted::release);
    granted.acquireUninterruptibly();
    waitingFor = null;
    meter.addWait(System.nanoTime() - start);
    checkNotStopped();
  }
}
