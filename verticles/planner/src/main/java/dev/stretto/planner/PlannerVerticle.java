package dev.stretto.planner;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.Dispatching.DescribeRuntime;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.AbortWrite;
import dev.stretto.model.message.Planning.CancelPlanning;
import dev.stretto.model.message.Planning.CommitWrite;
import dev.stretto.model.message.Planning.ConfirmPlan;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Planning.Provisional;
import dev.stretto.model.message.Planning.Refused;
import dev.stretto.model.settings.PlannerSettings;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.planner.statement.StatementPlanner;
import dev.stretto.planner.statement.Writes;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers {@link Addresses#PLANNER}. The work runs on threads of its own, under a deadline. */
public final class PlannerVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(PlannerVerticle.class);

  /** The parser recurses once for each operator in a chain. Stack is only reserved until used. */
  private static final long STACK_BYTES = 64L << 20;

  private final Catalogs catalogs;
  private final PlannerSettings settings;
  private final StatementPlanner planner;
  private final ExecutorService planning;
  private final ExecutorService writing = Executors.newCachedThreadPool(threads("stretto-commit-"));
  private final Map<QueryId, Job> jobs = new HashMap<>();
  private final Map<QueryId, EarlyPlanning> unconfirmed = new HashMap<>();

  private record Job(
      Message<Planning> request, java.util.concurrent.Future<?> work, long deadline) {}

  public PlannerVerticle(Catalogs catalogs, PlannerSettings settings) {
    this.catalogs = catalogs;
    this.settings = settings;
    this.planner = new StatementPlanner(catalogs, this::runtime);
    this.planning = Executors.newFixedThreadPool(settings.threads(), threads("stretto-planner-"));
  }

  @Override
  public Future<?> start() {
    if (settings.warmUp()) {
      planning.execute(WarmUp::run);
    }
    return vertx.eventBus().<Planning>localConsumer(Addresses.PLANNER, this::handle).completion();
  }

  @Override
  public Future<?> stop() {
    planning.shutdownNow();
    writing.shutdown();
    return Future.succeededFuture();
  }

  private void handle(Message<Planning> request) {
    Planning body = request.body();
    if (body instanceof PlanStatement statement) {
      EarlyPlanning early = new EarlyPlanning(planner, statement);
      unconfirmed.put(statement.query(), early);
      submit(statement.query(), request, early::plan);
    } else if (body instanceof ConfirmPlan confirm) {
      submit(
          confirm.query(),
          request,
          Objects.requireNonNull(unconfirmed.get(confirm.query()))::confirm);
    } else if (body instanceof CancelPlanning cancel) {
      unconfirmed.remove(cancel.query());
      interrupt(cancel.query(), Failure.of(ErrorCode.USER_CANCELED, "Query was canceled"));
    } else if (body instanceof CommitWrite commit) {
      writing.execute(
          () -> request.reply(attempt(() -> Writes.commit(catalogs, commit)), Bus.LOCAL));
    } else if (body instanceof AbortWrite abort) {
      abort(abort.write());
    }
  }

  private void submit(QueryId query, Message<Planning> request, Supplier<Planning> work) {
    long deadline =
        vertx.setTimer(
            Math.max(1, settings.timeout().toMillis()),
            id ->
                interrupt(
                    query,
                    Failure.of(
                        ErrorCode.QUERY_PLANNING_TIMEOUT,
                        "Planning took longer than " + settings.timeout().toMillis() + " ms")));
    jobs.put(
        query,
        new Job(
            request,
            planning.submit(
                () -> {
                  Planning reply = attempt(work);
                  context.runOnContext(unused -> finish(query, reply));
                }),
            deadline));
  }

  private void interrupt(QueryId query, Failure reason) {
    Job job = jobs.get(query);
    if (job != null) {
      job.work().cancel(true);
      finish(query, new Refused(reason));
    }
  }

  private void finish(QueryId query, Planning reply) {
    Job job = jobs.remove(query);
    if (!(reply instanceof Provisional)) {
      unconfirmed.remove(query);
    }
    Planning plan = reply instanceof Provisional early ? early.planned() : reply;
    if (job != null) {
      job.request().reply(reply, Bus.LOCAL);
      vertx.cancelTimer(job.deadline());
    } else if (plan instanceof Planned unwanted && unwanted.write() != null) {
      abort(unwanted.write());
    }
  }

  private void abort(WriteHandle write) {
    writing.execute(
        () -> {
          try {
            Writes.abort(catalogs, write);
          } catch (RuntimeException e) {
            LOG.warn("Could not clean up the write to {}", write.table(), e);
          }
        });
  }

  private static Planning attempt(Supplier<Planning> work) {
    try {
      return work.get();
    } catch (StackOverflowError e) {
      return new Refused(
          Failure.of(ErrorCode.QUERY_TEXT_TOO_LARGE, "Statement is nested too deeply to plan"));
    } catch (RuntimeException | AssertionError | LinkageError e) {
      Failure failure = Failure.from(e);
      if (failure.code().kind() == ErrorCode.Kind.INTERNAL_ERROR
          && !Thread.currentThread().isInterrupted()) {
        LOG.error("Planning failed", e);
      }
      return new Refused(failure);
    }
  }

  /** Runs on a planning thread, which may wait. */
  private RuntimeSnapshot runtime(String user) {
    try {
      return vertx
          .eventBus()
          .<RuntimeSnapshot>request(Addresses.DISPATCH, new DescribeRuntime(user), Bus.LOCAL)
          .toCompletionStage()
          .toCompletableFuture()
          .get()
          .body();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StrettoException(ErrorCode.USER_CANCELED, "Planning was canceled", e);
    } catch (ExecutionException e) {
      throw new StrettoException(
          ErrorCode.GENERIC_INTERNAL_ERROR, "The query registry did not answer", e);
    }
  }

  private static ThreadFactory threads(String prefix) {
    AtomicInteger count = new AtomicInteger();
    return work -> {
      Thread thread = new Thread(null, work, prefix + count.incrementAndGet(), STACK_BYTES);
      thread.setDaemon(true);
      return thread;
    };
  }
}
