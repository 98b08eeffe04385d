package dev.stretto.scheduler.stage;

import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.task.TaskSpec.Room;
import dev.stretto.scheduler.cluster.Demand;
import dev.stretto.scheduler.cluster.Locality;
import dev.stretto.scheduler.cluster.Slot;
import dev.stretto.scheduler.event.Condition;
import dev.stretto.scheduler.split.Batch;
import dev.stretto.scheduler.split.BatchSizer;
import dev.stretto.scheduler.split.Listing;
import dev.stretto.scheduler.split.SplitQueue;
import dev.stretto.scheduler.stage.StageInputs.Portion;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A stage whose tasks share out the splits of a scan, or groups of splits that line up several
 * scans. A task is made only when a slot has been granted, so the slot that one task frees is what
 * starts the next, and a worker that joins late gets its share.
 */
final class SourceScheduler implements StageScheduler {
  /** Listing runs this far ahead, so that batches are sized from most of what is left. */
  private static final int LOOKAHEAD_GROUPS = 50_000;

  private static final int FEW_GROUPS_BYTES = 1 << 20;

  private final StageRun stage;
  private final QueryContext query;
  private final Listing source;
  private final Future<Batch> replicated;
  private final SplitQueue queue = new SplitQueue();
  private final List<Portion> inputs;
  private final BatchSizer sizer;
  private final boolean underLimit;
  private final Condition allowance;
  private final Set<Locality> busyLanes = new HashSet<>();
  private boolean listing;

  private int assignedGroups;

  SourceScheduler(StageRun stage, Listing source, List<Scan> replicated, boolean underLimit) {
    this.stage = stage;
    this.query = stage.query();
    this.source = source;
    this.replicated = query.listings().splits(replicated).all();
    this.sizer = new BatchSizer(query.settings().maxBatch().bytes());
    this.inputs = stage.inputs().whole();
    this.underLimit = underLimit;
    this.allowance = new Condition(query.turns(), () -> allowedGroups() > 0);
  }

  @Override
  public void schedule(StageExecution execution) {
    busyLanes.clear();
    listMore();
    fillLanes();
  }

  @Override
  public void taskFinished() {
    allowance.recheck();
  }

  private void listMore() {
    if (listing
        || source.isFinished()
        || queue.size() >= LOOKAHEAD_GROUPS
        || stage.execution().isDone()) {
      return;
    }
    listing = true;
    Future<List<SplitGroup>> next = replicated.compose(unused -> source.next());
    if (queue.size() == 0) {
      stage.waits().during(WaitReason.SPLIT_LISTING, next);
    }
    query.turns().then(next, this::listed);
  }

  private void listed(List<SplitGroup> groups) {
    listing = false;
    groups.forEach(queue::add);
    stage.countSplits(groups.size());
    if (source.isFinished() && queue.size() == 0) {
      // A scan of nothing still has an answer: a global aggregate above it gives one row.
      if (stage.tasks().isEmpty()) {
        stage.countSplits(1);
        stage.addTask(workOf(Batch.EMPTY));
      }
      stage.noMoreTasks();
    }
    listMore();
    fillLanes();
  }

  private void fillLanes() {
    List.copyOf(queue.lanes()).forEach(this::fill);
  }

  /** Each lane asks for one slot at a time, so that none waits behind another's worker. */
  private void fill(Locality lane) {
    if (!queue.lanes().contains(lane) || !busyLanes.add(lane)) {
      return;
    }
    StageExecution execution = stage.execution();
    Demand demand = Demand.slot(Room.ONE_SLOT, lane);
    query
        .turns()
        .then(
            allowance.reached().compose(unused -> Admission.await(stage, execution, demand, false)),
            slot -> {
              busyLanes.remove(lane);
              startBatch(lane, slot);
              listMore();
              fill(lane);
            });
  }

  private void startBatch(Locality lane, Slot slot) {
    if (!allowance.holds()) {
      slot.release();
      return;
    }
    int slots = Math.max(1, query.share().cluster().parallelism());
    long buildBytes = replicated.result().weight() + stage.inputs().bytes() + groupBytes(slots);
    int maxGroups =
        underLimit
            ? Math.min(allowedGroups(), 1 + stage.completedSplits() / slots)
            : Integer.MAX_VALUE;
    Batch batch = sizer.cut(queue, lane, slots, buildBytes, maxGroups);
    assignedGroups += batch.groups().size();
    stage.addTask(workOf(batch), slot);
    if (source.isFinished() && queue.size() == 0) {
      stage.noMoreTasks();
    }
  }

  /** Every task of a partial aggregate makes and sends most of its groups anew, like a build. */
  private long groupBytes(int slots) {
    Stage plan = stage.plan();
    double bytes = plan.estimate().bytes() / slots;
    return plan.fragment() instanceof Aggregate && bytes > FEW_GROUPS_BYTES ? (long) bytes : 0;
  }

  /** Under a LIMIT one split starts, and each that is read without meeting it lets two more. */
  private int allowedGroups() {
    return underLimit ? 1 + 2 * stage.completedSplits() - assignedGroups : Integer.MAX_VALUE;
  }

  private Work workOf(Batch batch) {
    return new Work(batch, replicated.result(), inputs);
  }
}
