package dev.stretto.dispatch.query;

import dev.stretto.dispatch.admission.QueryLimits;
import dev.stretto.dispatch.admission.Ticket;
import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Planning.AbortWrite;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.CancelPlanning;
import dev.stretto.model.message.Planning.CommitWrite;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Scheduling.AbortQuery;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.QueryState;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Written;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one query through admission, planning, execution and delivery. Every ending passes through
 * {@link #ended}. Lives on dispatch's event loop.
 */
public final class QueryRun {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRun.class);
  private static final int FETCH_BYTES = 1 << 20;

  private final Services services;
  private final Query query;
  private final RowEncoder.Factory format;
  private final Deadlines deadlines;
  private final ResultQueue results = new ResultQueue();
  private final Promise<Void> released = Promise.promise();
  private final Promise<Void> drained = Promise.promise();
  private final Promise<Void> forgotten = Promise.promise();
  private Runnable reader = () -> {};
  private @Nullable Ticket ticket;
  private @Nullable Planned planned;
  private @Nullable Outcome outcome;
  private @Nullable RowEncoder encoder;
  private boolean started;

  /** From StartQuery until the scheduler's last word. */
  private boolean scheduled;

  private boolean fetching;

  /** While set, nothing outside may fail the query, since its change may already be visible. */
  private boolean committing;

  private boolean clientGone;

  QueryRun(Services services, Query query, RowEncoder.Factory format) {
    this.services = services;
    this.query = query;
    this.format = format;
    this.deadlines = new Deadlines(services, query, this::fail, this::abandon);
    deadlines.arm();
  }

  public Query query() {
    return query;
  }

  public ResultQueue results() {
    return results;
  }

  /** Known before the first row. */
  public @Nullable Outcome outcome() {
    return outcome;
  }

  /** The query has ended, the scheduler has let go of it, and its client needs no more. */
  public Future<Void> released() {
    return released.future();
  }

  /** Nothing would be lost if the server stopped now. */
  Future<Void> drained() {
    return drained.future();
  }

  /** The query has left the history. */
  public Future<Void> forgotten() {
    return forgotten.future();
  }

  void forget() {
    forgotten.complete();
  }

  /** Sets who is told when there are rows to take, or the query has ended. */
  public void onNews(Runnable action) {
    reader = action;
  }

  /** Asks for admission, the first time that it is called. */
  public void start() {
    if (started || query.state().isDone()) {
      return;
    }
    started = true;
    try {
      Submission submission = query.submission();
      SessionProperties.validate(submission.session().properties());
      deadlines.begin();
      Ticket entered =
          services
              .groups()
              .enter(
                  submission.applicant(),
                  submission.session().get(SessionProperties.QUERY_PRIORITY));
      ticket = entered;
      query.setResourceGroup(entered.groupId());
      if (!entered.admitted().isComplete()) {
        query.moveTo(QueryState.QUEUED, WaitReason.RESOURCE_GROUP);
      }
      entered.admitted().onSuccess(admitted -> plan(entered.limits()));
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void plan(QueryLimits limits) {
    Submission submission = query.submission();
    query.moveTo(QueryState.PLANNING, WaitReason.PLANNER);
    deadlines.leftQueue(limits);
    services
        .askPlanner(
            new PlanStatement(
                query.id(), submission.sql(), submission.session(), services.workers().shape()))
        .onComplete(
            reply -> {
              if (reply instanceof Planned statement) {
                schedule(statement);
              } else {
                answer((Answered) reply);
              }
            },
            this::fail);
  }

  private void schedule(Planned statement) {
    planned = statement;
    if (query.state().isDone()) {
      abortWrite();
      return;
    }
    if (statement.write() == null && !statement.analyze()) {
      describe(Outcome.ofQuery(statement.columns()));
    }
    query.progress().setPlan(statement.plan());
    scheduled = true;
    services
        .tellScheduler(new StartQuery(query.id(), statement.plan(), query.submission().session()))
        .onFailure(
            unheard ->
                receive(
                    new QueryFailed(
                        query.id(),
                        new Failure(
                            ErrorCode.NO_NODES_AVAILABLE,
                            "The server is still starting",
                            null,
                            true))));
    fetch();
    query.moveTo(QueryState.STARTING, null);
  }

  private RowEncoder describe(Outcome known) {
    outcome = known;
    encoder = format.create(known.columns());
    return encoder;
  }

  private void fetch() {
    if (scheduled && !fetching && results.hasRoom() && !query.state().isDone()) {
      fetching = true;
      services.tellScheduler(new FetchResults(query.id(), FETCH_BYTES));
    }
  }

  void receive(QueryProgress news) {
    query.record(news);
    if (ticket == null) {
      return;
    }
    long memoryBytes = 0;
    for (TaskStatus task : query.progress().liveTasks()) {
      if (task.state() == TaskState.RUNNING && task.waitingFor() == null) {
        memoryBytes += services.workers().memoryPerSlot(task.node());
      }
    }
    services.groups().holdMemory(ticket, memoryBytes);
    Duration cpuLimit = ticket.limits().cpuTime();
    if (cpuLimit != null && query.progress().stats().cpuMillis() > cpuLimit.toMillis()) {
      fail(
          Failure.of(
              ErrorCode.EXCEEDED_CPU_LIMIT,
              "Query exceeded its resource group's cpuTimeLimit of "
                  + Durations.text(cpuLimit.toMillis())));
    }
  }

  void receive(Results rows) {
    if (!scheduled) {
      return;
    }
    fetching = false;
    scheduled = !rows.last();
    if (query.state().isDone()) {
      if (rows.last()) {
        schedulerGaveUp();
      }
      return;
    }
    if (encoder != null) {
      for (byte[] page : rows.pages()) {
        enqueue(services.encoders().page(encoder, page), page.length);
      }
    }
    if (rows.last()) {
      finishExecution(rows.written());
    }
    advance();
  }

  void receive(QueryFailed failed) {
    if (scheduled) {
      scheduled = false;
      fail(failed.failure());
      schedulerGaveUp();
    }
  }

  /** Only now has the scheduler stopped the tasks that stage a write. */
  private void schedulerGaveUp() {
    abortWrite();
    releaseIfUnused();
  }

  private void finishExecution(List<Written> written) {
    Planned statement = Objects.requireNonNull(planned);
    query.moveTo(QueryState.FINISHING, null);
    if (statement.write() == null) {
      leaveGroup();
      if (statement.analyze()) {
        answer(AnalyzedPlan.of(query));
      } else {
        results.seal();
      }
      return;
    }
    committing = true;
    services
        .askPlanner(
            new CommitWrite(
                statement.write(),
                written,
                Objects.requireNonNullElse(statement.updateType(), "INSERT")))
        .onComplete(
            reply -> answer(statement.analyze() ? AnalyzedPlan.of(query) : (Answered) reply),
            refusal -> {
              fail(refusal);
              abortWrite();
            });
  }

  private void abortWrite() {
    if (planned != null && planned.write() != null) {
      services.tellPlanner(new AbortWrite(planned.write()));
    }
  }

  private void answer(Answered answered) {
    if (query.state().isDone()) {
      return;
    }
    RowEncoder rows =
        describe(
            new Outcome(
                answered.columns(),
                answered.updateType(),
                answered.updateCount(),
                answered.changes()));
    committing = hasTakenEffect();
    query.moveTo(QueryState.FINISHING, null);
    leaveGroup();
    enqueue(services.encoders().literals(rows, answered.rows()), 0);
    results.seal();
    advance();
  }

  private void enqueue(Future<byte[]> encoded, int sourceBytes) {
    results.add(encoded, sourceBytes);
    if (!encoded.succeeded()) {
      encoded.onComplete(chunk -> advance(), this::fail);
    }
  }

  private void advance() {
    if (query.state().isDone()) {
      return;
    }
    results.collect();
    fetch();
    // A statement that has changed something has finished, whether or not its client hears of it.
    if (results.isComplete() && hasTakenEffect()) {
      finish();
    } else {
      reader.run();
    }
  }

  private boolean hasTakenEffect() {
    return (outcome != null && outcome.updateType() != null)
        || (planned != null && planned.write() != null);
  }

  /** Hands encoded rows to the client. Taking the last of them finishes the query. */
  public List<byte[]> take(int targetBytes) {
    List<byte[]> chunks = results.take(targetBytes);
    if (results.isComplete() && results.readyBytes() == 0) {
      finish();
    } else {
      fetch();
    }
    return chunks;
  }

  /** Whether the client has had all that it will get, save the news of how the query ended. */
  public boolean isExhausted() {
    return query.state().isDone() && results.readyBytes() == 0;
  }

  /** The client has shown that it is still there, and is or is not now waiting on the server. */
  public void clientHeard(boolean waiting) {
    deadlines.clientHeard(waiting);
  }

  /** The client has been told how the query ended, or will never be. */
  public void clientDone() {
    clientGone = true;
    deadlines.cancel();
    releaseIfUnused();
  }

  public void cancel() {
    fail(Failure.of(ErrorCode.USER_CANCELED, "Query was canceled"));
  }

  /** Tells only the client: the scheduler is stopping too, and releases its queries by itself. */
  void stopWithServer(Failure reason) {
    scheduled = false;
    fail(reason);
  }

  private void abandon(Failure reason) {
    fail(reason);
    clientDone();
  }

  private void finish() {
    if (!query.state().isDone()) {
      query.moveTo(QueryState.FINISHED, null);
      ended();
    }
  }

  private void fail(Throwable thrown) {
    if (!(thrown instanceof StrettoException)) {
      LOG.error("{} met an internal error", query.id(), thrown);
    }
    committing = false;
    fail(Failure.from(thrown));
  }

  /** Ends the query in whatever state it is, unless it has ended or is committing a write. */
  public void fail(Failure failure) {
    QueryState state = query.state();
    if (state.isDone() || committing) {
      return;
    }
    query.fail(failure);
    results.discard();
    if (!clientGone) {
      deadlines.arm();
    }
    if (state == QueryState.PLANNING) {
      services.tellPlanner(new CancelPlanning(query.id()));
    } else if (scheduled) {
      services.tellScheduler(new AbortQuery(query.id(), failure));
    }
    ended();
  }

  private void ended() {
    leaveGroup();
    reader.run();
    releaseIfUnused();
  }

  private void leaveGroup() {
    Ticket held = ticket;
    if (held != null) {
      ticket = null;
      Failure failure = query.failure();
      boolean charged = failure == null || failure.code().kind() != ErrorCode.Kind.INTERNAL_ERROR;
      services.groups().leave(held, charged ? query.progress().stats().cpuMillis() : 0);
    }
  }

  private void releaseIfUnused() {
    if (query.state() == QueryState.FAILED || (query.state().isDone() && clientGone)) {
      drained.tryComplete();
    }
    if (query.state().isDone() && clientGone && !scheduled) {
      released.tryComplete();
    }
  }
}
