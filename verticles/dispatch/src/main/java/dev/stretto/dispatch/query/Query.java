package dev.stretto.dispatch.query;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.status.QueryState;
import dev.stretto.model.status.QueryStatus;
import dev.stretto.model.status.WaitReason;
import org.jspecify.annotations.Nullable;

/** The state machine of one query, and all that users can see of it. */
public final class Query {
  private static final int SUMMARY_SQL_LENGTH = 1000;

  private final QueryId id;
  private final Submission submission;
  private final QueryObserver observer;
  private Progress progress = new Progress();
  private QueryState state = QueryState.QUEUED;
  private @Nullable WaitReason waitingFor = WaitReason.FIRST_POLL;
  private @Nullable String resourceGroup;
  private @Nullable Failure failure;
  private long startedAt;
  private long endedAt;
  private long lastEvent;
  private boolean watched;

  Query(QueryId id, Submission submission, QueryObserver observer) {
    this.id = id;
    this.submission = submission;
    this.observer = observer;
  }

  /** Moves forward, or changes the reason for waiting. A move backward changes nothing. */
  void moveTo(QueryState next, @Nullable WaitReason reason) {
    if (!state.canMoveTo(next) && (next != state || reason == waitingFor || state.isDone())) {
      return;
    }
    state = next;
    waitingFor = reason;
    if (next == QueryState.PLANNING) {
      startedAt = System.currentTimeMillis();
    } else if (next.isDone()) {
      endedAt = System.currentTimeMillis();
    }
    observer.changed(this);
  }

  void fail(Failure cause) {
    if (!state.isDone()) {
      failure = cause;
      moveTo(QueryState.FAILED, null);
    }
  }

  /** Forgets the stages and tasks of any earlier plan. */
  void startOver(QueryPlan plan) {
    progress = new Progress();
    progress.setPlan(plan);
  }

  void record(QueryProgress news) {
    progress.apply(news);
    observer.progressed(this, news);
    if (state == QueryState.STARTING || state == QueryState.RUNNING) {
      moveTo(progress.nodeCount() > 0 ? QueryState.RUNNING : state, news.waitingFor());
    }
  }

  /** Tells of the end of an earlier plan's stages and tasks, which no longer count. */
  void announce(QueryProgress news) {
    observer.progressed(this, news);
  }

  void setResourceGroup(String group) {
    resourceGroup = group;
  }

  public QueryId id() {
    return id;
  }

  public Submission submission() {
    return submission;
  }

  public String user() {
    return submission.session().user();
  }

  public QueryState state() {
    return state;
  }

  public @Nullable WaitReason waitingFor() {
    return waitingFor;
  }

  public @Nullable Failure failure() {
    return failure;
  }

  public Progress progress() {
    return progress;
  }

  public long createdAt() {
    return submission.session().startMillis();
  }

  /** When it left the queue, or 0. */
  public long startedAt() {
    return startedAt;
  }

  public long elapsedMillis() {
    return (state.isDone() ? endedAt : System.currentTimeMillis()) - createdAt();
  }

  public long queuedMillis() {
    return startedAt == 0 ? elapsedMillis() : startedAt - createdAt();
  }

  public long nextEventNumber() {
    return ++lastEvent;
  }

  public long lastEventNumber() {
    return lastEvent;
  }

  /** Whether anyone has asked for this query's own topic. */
  public boolean isWatched() {
    return watched;
  }

  public void watch() {
    watched = true;
  }

  public QueryStatus status() {
    return statusWith(submission.sql());
  }

  /** The status with only the beginning of a long statement, for lists and events. */
  public QueryStatus summary() {
    String sql = submission.sql();
    return statusWith(
        sql.length() <= SUMMARY_SQL_LENGTH
            ? sql
            : sql.substring(0, sql.offsetByCodePoints(SUMMARY_SQL_LENGTH, -1)) + "…");
  }

  private QueryStatus statusWith(String sql) {
    return new QueryStatus(
        id,
        state,
        waitingFor,
        user(),
        submission.applicant().source(),
        sql,
        resourceGroup,
        createdAt(),
        startedAt,
        endedAt,
        progress.totalSplits(),
        progress.completedSplits(),
        progress.stats(),
        failure);
  }
}
