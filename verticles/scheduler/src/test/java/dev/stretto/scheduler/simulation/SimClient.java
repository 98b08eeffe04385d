package dev.stretto.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Scheduling.AbortQuery;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Session;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Dispatch and the client of one query: it fetches the rows, and keeps all that it is told. */
final class SimClient {
  private static final int FETCH_BYTES = World.PAGE_BYTES;

  private final World world;
  private final QueryId id;
  private final QueryPlan submitted;
  private final Session session;
  private final long submittedAt;
  private final List<StageStatus> stageHistory = new ArrayList<>();
  private final List<TaskStatus> taskHistory = new ArrayList<>();
  private final List<PlanChange> changes = new ArrayList<>();
  private final Set<WaitReason> waits = new HashSet<>();
  private final Map<SimTask, Integer> pagesReceived = new LinkedHashMap<>();
  private final List<SimTask> writers = new ArrayList<>();
  private QueryPlan plan;
  private long pauseMillis;
  private long endedAt;
  private boolean cancelled;
  private Failure failure;

  SimClient(World world, QueryId id, QueryPlan plan, Session session) {
    this.world = world;
    this.id = id;
    this.submitted = plan;
    this.plan = plan;
    this.session = session;
    this.submittedAt = world.clock().now();
  }

  /** From now on it takes this long between fetches. */
  SimClient pausing(long millis) {
    pauseMillis = millis;
    return this;
  }

  void cancel() {
    cancelled = true;
    world.tellCoordinator(new AbortQuery(id, Failure.of(ErrorCode.USER_CANCELED, "Cancelled")));
  }

  void fetch() {
    world.tellCoordinator(new FetchResults(id, FETCH_BYTES));
  }

  void progressed(QueryProgress progress) {
    world.referee().require(!hasEnded(), () -> id + " made progress after its end");
    stageHistory.addAll(progress.stages());
    taskHistory.addAll(progress.tasks());
    changes.addAll(progress.changes());
    waits.add(progress.waitingFor());
    plan = progress.plan() == null ? plan : progress.plan();
  }

  void received(Results results) {
    world.referee().require(!hasEnded(), () -> id + " sent rows after its end");
    for (byte[] bytes : results.pages()) {
      World.Page page = world.page(bytes);
      int expected = pagesReceived.merge(page.task(), 1, Integer::sum) - 1;
      world.referee().require(page.number() == expected, () -> id + " skipped or repeated a page");
    }
    results.written().forEach(staged -> writers.add(world.task(staged.state())));
    if (results.last()) {
      endedAt = world.clock().now();
    } else {
      world.after(pauseMillis, this::fetch);
    }
  }

  void failed(Failure reason) {
    world.referee().require(!hasEnded(), () -> id + " ended twice");
    failure = reason;
    endedAt = world.clock().now();
  }

  /** All that the client has been given. */
  Rows rows() {
    pagesReceived.forEach(
        (task, pages) ->
            world
                .referee()
                .require(
                    task.isFinished() && pages == task.pages(),
                    () -> id + " got part of an attempt's rows"));
    return Stream.concat(pagesReceived.keySet().stream(), writers.stream())
        .map(SimTask::rows)
        .reduce(Rows.NONE, Rows::plus);
  }

  /** The latest word on each attempt. */
  List<TaskStatus> attempts() {
    Map<List<Integer>, TaskStatus> latest = new LinkedHashMap<>();
    taskHistory.forEach(
        task -> latest.put(List.of(task.stage().value(), task.id(), task.attempt()), task));
    return List.copyOf(latest.values());
  }

  List<TaskStatus> attempts(Stage stage) {
    return attempts().stream().filter(task -> task.stage().equals(stage.id())).toList();
  }

  List<StageStatus> history(Stage stage) {
    return stageHistory.stream().filter(status -> status.id().equals(stage.id())).toList();
  }

  StageStatus latest(Stage stage) {
    return history(stage).get(history(stage).size() - 1);
  }

  /** Runs the world until the query has ended, and checks that it gave the right answer. */
  SimClient succeeds() {
    world.runUntil(this::hasEnded);
    assertThat(failure).isNull();
    world.referee().checkEnded(this);
    return this;
  }

  Failure fails() {
    world.runUntil(this::hasEnded);
    assertThat(failure).isNotNull();
    world.referee().checkEnded(this);
    return failure;
  }

  QueryId id() {
    return id;
  }

  Session session() {
    return session;
  }

  QueryPlan submitted() {
    return submitted;
  }

  /** As the runtime optimizer left it. */
  QueryPlan plan() {
    return plan;
  }

  List<StageStatus> stageHistory() {
    return stageHistory;
  }

  List<PlanChange> changes() {
    return changes;
  }

  /** The reasons that the whole query has shown for waiting. */
  Set<WaitReason> waits() {
    return waits;
  }

  boolean hasEnded() {
    return endedAt > 0;
  }

  boolean hasRows() {
    return !pagesReceived.isEmpty();
  }

  boolean wasCancelled() {
    return cancelled;
  }

  Failure failure() {
    return failure;
  }

  long millis() {
    return endedAt - submittedAt;
  }
}
