package dev.stretto.scheduler.query;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.cluster.Courier;
import dev.stretto.scheduler.cluster.Share;
import dev.stretto.scheduler.cluster.Worker;
import dev.stretto.scheduler.event.EventLoop;
import dev.stretto.scheduler.event.Turns;
import dev.stretto.scheduler.split.SplitListings;
import dev.stretto.scheduler.stage.Attempt;
import dev.stretto.scheduler.stage.ProgressReporter;
import dev.stretto.scheduler.stage.QueryContext;
import dev.stretto.scheduler.stage.Recovery;
import dev.stretto.scheduler.stage.Retention;
import dev.stretto.scheduler.stage.StageGraph;
import dev.stretto.scheduler.stage.TaskCommands;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Schedules one query from its plan to its last row. Each public method only queues a turn, so the
 * caller's state and the query's are never both half changed.
 */
public final class QueryScheduler {
  private static final Logger LOG = LoggerFactory.getLogger(QueryScheduler.class);

  private final Turns turns;
  private final QueryContext query;
  private final StageGraph graph;
  private final ResultDelivery results;
  private final Consumer<Dispatching> dispatch;
  private final Promise<Void> ended = Promise.promise();

  public QueryScheduler(
      StartQuery start,
      SchedulerSettings settings,
      EventLoop loop,
      Share share,
      Courier courier,
      Surroundings surroundings) {
    QueryId id = start.query();
    this.dispatch = surroundings.dispatch();
    this.turns = new Turns(loop, this::fail);
    this.query =
        new QueryContext(
            id,
            start.session(),
            settings,
            turns,
            share,
            new TaskCommands(id, courier, turns),
            new SplitListings(surroundings.splits(), turns),
            new Recovery(id, settings, turns, this::attempt),
            new Retention(settings, share),
            new ProgressReporter(id, turns, dispatch, this::waitingFor));
    this.graph = new StageGraph(query, start.plan());
    this.results = new ResultDelivery(query, graph.root(), surroundings.outputs());
  }

  public void start() {
    turns.execute(() -> new Sections(query, graph).start());
  }

  /** Completes when dispatch has been told the outcome, and all has been given back. */
  public Future<Void> ended() {
    return ended.future();
  }

  public void fetch(int targetBytes) {
    turns.execute(() -> turns.then(results.next(targetBytes), this::deliver));
  }

  public void abort(Failure reason) {
    turns.execute(() -> end(StageState.ABORTED, new QueryFailed(query.id(), reason)));
  }

  public void taskUpdated(TaskUpdate update) {
    turns.execute(() -> attempt(update.attempt()).ifPresent(attempt -> attempt.update(update)));
  }

  public void workerLost(Worker worker) {
    if (query.share().workersUsed().contains(worker)) {
      turns.execute(() -> query.recovery().workerLost(worker, graph.stages()));
    }
  }

  private void deliver(Results rows) {
    if (rows.last()) {
      end(StageState.CANCELED, rows);
    } else {
      dispatch.accept(rows);
    }
  }

  private void fail(Throwable thrown) {
    Failure failure = Failure.from(thrown);
    if (thrown instanceof StrettoException || failure.code() != ErrorCode.GENERIC_INTERNAL_ERROR) {
      LOG.debug("{}: failed: {}", query.id(), failure.message());
    } else {
      LOG.error("{}: scheduling failed", query.id(), thrown);
    }
    end(StageState.ABORTED, new QueryFailed(query.id(), failure));
  }

  /** The one way out. It waits for no worker, and the client hears before they do. */
  private void end(StageState unfinishedStages, Dispatching outcome) {
    if (!turns.close()) {
      return;
    }
    try {
      query.share().close();
      graph.stages().forEach(stage -> stage.abandon(unfinishedStages));
      query.progress().flush();
    } finally {
      dispatch.accept(outcome);
      query.commands().close(query.share().workersUsed());
      ended.complete();
      results.close();
      query.listings().close();
    }
  }

  private Optional<Attempt> attempt(AttemptId id) {
    return graph.attempt(id);
  }

  private Optional<WaitReason> waitingFor() {
    return graph.waitingFor();
  }
}
