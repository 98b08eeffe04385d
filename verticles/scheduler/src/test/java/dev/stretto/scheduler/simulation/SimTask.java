package dev.stretto.scheduler.simulation;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Written;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.scheduler.stage.Fragments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** An attempt on a simulated worker: it reads its producers one by one, computes, and finishes. */
final class SimTask {
  static final int ROW_BYTES = 1_000;

  /** The checksum of a LIMIT's one row, whichever that is. */
  static final long LIMITED = 7;

  private static final int STEPS = 3;
  private static final int UNREAD_PAGES_BEFORE_PARKING = 2;

  private final World world;
  private final SimWorker worker;
  private final TaskSpec spec;
  private final List<SimInput> inputs = new ArrayList<>();
  private final List<Runnable> watchers = new ArrayList<>();
  private final boolean blocks;

  private TaskState state = TaskState.RUNNING;
  private WaitReason waitingFor;
  private long version;
  private long inputRows;
  private boolean reading;
  private boolean computing;
  private boolean released;
  private int pages;
  private int pagesRead;
  private Runnable parked;
  private Rows rows = Rows.NONE;
  private TaskOutput output;
  private Failure failure;
  private AttemptId lostInput;

  SimTask(World world, SimWorker worker, TaskSpec spec) {
    this.world = world;
    this.worker = worker;
    this.spec = spec;
    this.blocks = Fragments.blocks(spec.fragment());
    for (TaskInput input : spec.inputs()) {
      spec.fragment().find(RemoteSource.class).stream()
          .filter(source -> source.id().equals(input.source()))
          .forEach(source -> inputs.add(new SimInput(source, input)));
    }
    // Like a join, it reads what it builds from first.
    inputs.sort(Comparator.comparing(input -> !input.isReplicated()));
  }

  void addProducers(AddProducers more) {
    inputs.stream()
        .filter(input -> input.id().equals(more.source()))
        .forEach(input -> input.add(more.firstIndex(), more.producers(), more.sealedCount()));
    advance();
  }

  void advance() {
    if (state.isDone() || reading || computing) {
      return;
    }
    Optional<SimInput> unread = inputs.stream().filter(input -> !input.isExhausted()).findFirst();
    if (unread.isEmpty() || (isLimit() && inputRows > 0)) {
      compute();
      return;
    }
    waitingFor = WaitReason.INPUT_DATA;
    OutputLocation next = unread.get().next();
    if (next != null) {
      reading = true;
      world
          .worker(next.node())
          .read(next.attempt(), worker.process(), SimTask::isFinished)
          .onComplete(producer -> consume(unread.get(), producer), lost -> lose(next.attempt()));
    }
  }

  void release() {
    released = true;
    if (!state.isDone()) {
      end(TaskState.CANCELED);
    }
    changed();
  }

  /** Calls back once, at the next change. */
  void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  void changed() {
    List<Runnable> woken = List.copyOf(watchers);
    watchers.clear();
    woken.forEach(Runnable::run);
  }

  List<byte[]> takePages() {
    List<byte[]> taken =
        IntStream.range(pagesRead, pages).mapToObj(page -> world.page(this, page)).toList();
    pagesRead = pages;
    if (parked != null) {
      worker.process().execute(parked);
      parked = null;
    }
    return taken;
  }

  TaskUpdate update() {
    TaskStats stats = new TaskStats(inputRows, inputRows * ROW_BYTES, 0, 0, 0, 0, 0, 0);
    WaitReason waits = state.isDone() ? null : waitingFor;
    return new TaskUpdate(
        spec.attempt(), ++version, state, waits, pages > 0, stats, output, failure, lostInput);
  }

  TaskSpec spec() {
    return spec;
  }

  Rows rows() {
    return rows;
  }

  int pages() {
    return pages;
  }

  boolean hasUnreadPages() {
    return pagesRead < pages;
  }

  boolean isLive() {
    return !state.isDone();
  }

  boolean isFinished() {
    return state == TaskState.FINISHED;
  }

  boolean isReadable() {
    return !released && (isLive() || isFinished());
  }

  private boolean isLimit() {
    return spec.fragment() instanceof Limit;
  }

  private void consume(SimInput input, SimTask producer) {
    long count = input.consume(producer.rows, producer.spec.output().buckets());
    inputRows += count;
    Runnable next =
        () -> {
          reading = false;
          advance();
        };
    if (count > 0 && !input.isReplicated() && !blocks && !isLimit()) {
      emit(next);
    } else {
      next.run();
    }
  }

  private void compute() {
    computing = true;
    waitingFor = null;
    rows = inputs.stream().map(SimInput::rows).reduce(world.scan(spec), Rows::plus);
    if (isLimit()) {
      rows = rows.count() > 0 ? rows.replacedBy(1, LIMITED) : rows;
    }
    if (!world.isRepeatable(spec.attempt())) {
      rows = rows.from(spec.attempt());
    }
    step(world.fateOf(spec), 1);
  }

  private void step(Fate fate, int step) {
    Runnable next = step < STEPS ? () -> step(fate, step + 1) : () -> meet(fate);
    boolean emits = rows.count() > 0 && (step == STEPS || (!blocks && rows.count() >= 100));
    worker
        .process()
        .after(worker.slowdown() * fate.millis() / STEPS, emits ? () -> emit(next) : next);
  }

  private void emit(Runnable next) {
    if (state.isDone()) {
      return;
    }
    if (spec.fragment() instanceof PlanNode.TableWrite) {
      next.run();
      return;
    }
    pages++;
    changed();
    if (spec.feedsClient() && pages - pagesRead > UNREAD_PAGES_BEFORE_PARKING) {
      waitingFor = WaitReason.SLOW_CLIENT;
      worker.tell(update());
      parked =
          () -> {
            waitingFor = null;
            next.run();
          };
      return;
    }
    if (pages == 1) {
      worker.tell(update());
    }
    next.run();
  }

  private void meet(Fate fate) {
    if (state.isDone()) {
      return;
    }
    if (fate.crashes()) {
      worker.kill();
    } else if (fate.failure() != null) {
      failure = fate.failure();
      end(TaskState.FAILED);
    } else {
      output = made();
      end(TaskState.FINISHED);
    }
  }

  private TaskOutput made() {
    if (spec.fragment() instanceof PlanNode.TableWrite) {
      Written staged = new Written(rows.count(), spec.attempt().toString());
      return new TaskOutput(List.of(0L), List.of(0L), List.of(), null, staged);
    }
    int buckets = spec.output().buckets();
    List<Long> counts =
        IntStream.range(0, buckets).mapToObj(b -> rows.bucket(b, buckets).count()).toList();
    boolean tiny = spec.feedsClient() && pages == 1 && pagesRead == 0;
    return new TaskOutput(
        counts,
        counts.stream().map(count -> count * ROW_BYTES).toList(),
        List.of(),
        tiny ? List.of(world.page(this, 0)) : null,
        null);
  }

  private void lose(AttemptId producer) {
    if (!state.isDone()) {
      lostInput = producer;
      failure = Failure.of(ErrorCode.PAGE_TRANSPORT_ERROR, "Could not read " + producer);
      end(TaskState.FAILED);
    }
  }

  private void end(TaskState endState) {
    state = endState;
    worker.tellUntilAcknowledged(update());
    changed();
  }
}
