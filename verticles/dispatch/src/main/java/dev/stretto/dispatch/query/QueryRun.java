package dev.stretto.dispatch.query;

import dev.stretto.dispatch.admission.QueryLimits;
import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.CancelPlanning;
import dev.stretto.model.message.Planning.ConfirmPlan;
import dev.stretto.model.message.Planning.Confirmed;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Planning.Provisional;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.QueryState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.table.Written;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one query through admission, planning, execution and delivery. Every ending passes through
 * {@link #ended}. Lives on dispatch's event loop.
 */
public final class QueryRun {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRun.class);
  private static final Failure REPLANNED =
      Failure.of(ErrorCode.GENERIC_INTERNAL_ERROR, "The query was planned again");

  private final Services services;
  private final Query query;

  private final Deadlines deadlines;
  private final GroupPlace place;
  private final ResultQueue results;
  private final Promise<Void> released = Promise.promise();
  private final Promise<Void> drained = Promise.promise();
  private final Promise<Void> forgotten = Promise.promise();
  private Runnable reader = () -> {};
  private @Nullable Execution execution;

  /** That of a provisional plan which proved wrong. */
  private @Nullable Execution discarded;

  private @Nullable Outcome outcome;

  private boolean started;

  private boolean planning;

  /** While set, nothing outside may fail the query, since its change may already be visible. */
  private boolean committing;

  private boolean clientGone;

  QueryRun(Services services, Query query, RowEncoder.Factory format) {
    this.services = services;
    this.query = query;
    this.results = new ResultQueue(services.encoders(), format, this::encoded);
    this.place = new GroupPlace(services, query);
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
      SessionProperties.validate(query.submission().session().properties());
      deadlines.begin();
      place.enter().onSuccess(this::plan);
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void plan(QueryLimits limits) {
    Submission submission = query.submission();
    query.moveTo(QueryState.PLANNING, WaitReason.PLANNER);
    deadlines.leftQueue(limits);
    askPlanner(
        new PlanStatement(
            query.id(), submission.sql(), submission.session(), services.workers().shape()));
  }

  private void askPlanner(Planning question) {
    planning = true;
    services
        .askPlanner(question)
        .onComplete(reply -> planning = false)
        .onComplete(this::follow, this::fail);
  }

  private void follow(Planning reply) {
    if (reply instanceof Confirmed) {
      confirm();
      return;
    }
    if (execution != null) {
      discarded = execution;
      execution = null;
      discarded.abort(REPLANNED);
    }
    if (reply instanceof Provisional early) {
      schedule(early.planned(), () -> askPlanner(new ConfirmPlan(query.id())));
    } else if (reply instanceof Planned planned) {
      schedule(planned, this::confirm);
    } else {
      answer((Answered) reply);
    }
  }

  private void schedule(Planned planned, Runnable then) {
    execution =
        new Execution(services, discarded == null ? query.id() : query.id().rerun(), planned);
    if (query.state().isDone()) {
      execution.abortWrite();
      return;
    }
    query.startOver(planned.plan());
    execution.start(query.submission().session(), this::receive);
    then.run();
    query.moveTo(QueryState.STARTING, null);
  }

  /** Lets the client have what the execution makes, its columns first. */
  private void confirm() {
    Execution confirmed = Objects.requireNonNull(execution);
    Planned planned = confirmed.planned();
    confirmed.confirm();
    if (planned.write() == null && !planned.analyze()) {
      describe(Outcome.ofQuery(planned.columns()));
    }
    fetch();
    failIfExecutionHas();
  }

  private void describe(Outcome known) {
    outcome = known;
    results.expect(known.columns());
  }

  private void fetch() {
    if (execution != null && results.hasRoom() && !query.state().isDone()) {
      execution.fetch();
    }
  }

  void receive(QueryProgress news) {
    if (execution != null && execution.id().equals(news.query())) {
      query.record(news);
      place.charge().ifPresent(this::fail);
    } else {
      query.announce(news);
    }
  }

  void receive(Results rows) {
    Execution running = execution;
    if (running == null || !running.isScheduled()) {
      return;
    }
    running.fetched(rows.last());
    if (query.state().isDone()) {
      if (rows.last()) {
        running.abortWrite();
        releaseIfUnused();
      }
      return;
    }
    results.addPages(rows.pages());
    if (rows.last()) {
      finishExecution(running, rows.written());
    }
    advance();
  }

  void receive(QueryFailed failed) {
    executions()
        .filter(each -> each.id().equals(failed.query()))
        .forEach(each -> each.failed(failed.failure()));
    failIfExecutionHas();
    releaseIfUnused();
  }

  private Stream<Execution> executions() {
    return Stream.concat(Stream.ofNullable(discarded), Stream.ofNullable(execution));
  }

  private void failIfExecutionHas() {
    Optional.ofNullable(execution).map(Execution::failure).ifPresent(this::fail);
  }

  private void finishExecution(Execution finished, List<Written> written) {
    Planned planned = finished.planned();
    query.moveTo(QueryState.FINISHING, null);
    if (planned.write() != null) {
      committing = true;
      finished
          .commit(planned.write(), written)
          .onComplete(
              done -> answer(planned.analyze() ? AnalyzedPlan.of(query) : done), this::fail);
    } else if (planned.analyze()) {
      answer(AnalyzedPlan.of(query));
    } else {
      place.leave();
      results.seal();
    }
  }

  private void answer(Answered answered) {
    if (query.state().isDone()) {
      return;
    }
    describe(
        new Outcome(
            answered.columns(), answered.updateType(), answered.updateCount(), answered.changes()));
    committing = hasTakenEffect();
    query.moveTo(QueryState.FINISHING, null);
    place.leave();
    results.addLiterals(answered.rows());
    results.seal();
    advance();
  }

  private void encoded(byte[] chunk, @Nullable Throwable failure) {
    if (failure == null) {
      advance();
    } else {
      fail(failure);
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
        || (execution != null && execution.planned().write() != null);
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
    executions().forEach(Execution::disown);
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
    if (query.state().isDone() || committing) {
      return;
    }
    query.fail(failure);
    results.discard();
    if (!clientGone) {
      deadlines.arm();
    }
    if (planning) {
      services.tellPlanner(new CancelPlanning(query.id()));
    }
    if (execution != null) {
      execution.abort(failure);
    }
    ended();
  }

  private void ended() {
    place.leave();
    reader.run();
    releaseIfUnused();
  }

  private void releaseIfUnused() {
    if (query.state() == QueryState.FAILED || (query.state().isDone() && clientGone)) {
      drained.tryComplete();
    }
    if (query.state().isDone() && clientGone && executions().noneMatch(Execution::isScheduled)) {
      released.tryComplete();
    }
  }
}
