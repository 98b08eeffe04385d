package dev.stretto.dispatch.metrics;

import static dev.stretto.dispatch.metrics.Sample.counter;
import static dev.stretto.dispatch.metrics.Sample.gauge;
import static dev.stretto.dispatch.metrics.Sample.timer;

import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.query.Workers;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.QueryState;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /metrics}, for Prometheus. */
public final class MetricsEndpoint {
  private final Queries queries;
  private final Workers workers;
  private final Totals totals;
  private final WorkerExecutor threads;
  private final LoopLag lag;

  public MetricsEndpoint(
      Vertx vertx, Queries queries, Workers workers, Totals totals, WorkerExecutor threads) {
    this.queries = queries;
    this.workers = workers;
    this.totals = totals;
    this.threads = threads;
    this.lag = new LoopLag(vertx);
  }

  public void mount(Router router) {
    router
        .get("/metrics")
        .handler(
            context -> {
              List<Sample> samples =
                  Stream.of(queryStates(), queryTotals(), taskTotals(), nodes())
                      .flatMap(Function.identity())
                      .toList();
              threads
                  .executeBlocking(() -> PrometheusText.of(samples), false)
                  .onComplete(
                      text ->
                          context
                              .response()
                              .putHeader(
                                  HttpHeaders.CONTENT_TYPE,
                                  "text/plain; version=0.0.4; charset=utf-8")
                              .end(text),
                      context::fail);
            });
  }

  private Stream<Sample> queryStates() {
    Map<QueryState, Long> counts =
        queries.all().collect(Collectors.groupingBy(Query::state, Collectors.counting()));
    return Stream.of(QueryState.values())
        .filter(state -> !state.isDone())
        .map(
            state ->
                gauge(
                    "queries",
                    "Queries now in each state",
                    counts.getOrDefault(state, 0L),
                    "state",
                    state.name()));
  }

  private Stream<Sample> queryTotals() {
    return Stream.concat(
        Stream.of(
            counter("queries.submitted", "Queries received", totals.submitted),
            counter("queries.finished", "Queries that succeeded", totals.finished),
            timer(
                "query.queue",
                "Time from submission to admission",
                totals.queuedMillis,
                totals.admitted),
            timer(
                "query.elapsed",
                "Time from submission to success",
                totals.elapsedMillis,
                totals.finished)),
        Stream.of(ErrorCode.Kind.values())
            .map(
                kind ->
                    counter(
                        "queries.failed",
                        "Queries that failed",
                        totals.failed.getOrDefault(kind, 0L),
                        "type",
                        kind.name())));
  }

  private Stream<Sample> taskTotals() {
    return Stream.of(
        timer(
            "task.scheduling.delay",
            "Time from a task's creation to its start",
            totals.taskDelayMillis,
            totals.tasksStarted),
        counter("task.retries", "Attempts that replaced a lost or failed one", totals.retries),
        counter("task.speculations", "Attempts started beside a straggler", totals.speculations),
        counter("task.cpu.seconds", "CPU time of ended tasks", totals.tasks.cpuMillis() / 1e3),
        counter(
            "exchange.bytes",
            "Bytes that ended tasks wrote to exchanges",
            totals.tasks.outputBytes()),
        counter(
            "spill.bytes", "Bytes that ended tasks spilled to disk", totals.tasks.spilledBytes()));
  }

  private Stream<Sample> nodes() {
    return Stream.of(
        gauge("workers", "Workers that can take tasks", workers.active().size()),
        gauge("slots", "Slots of all workers", sum(NodeStatus::slots)),
        gauge("slots.busy", "Tasks that hold a slot", sum(NodeStatus::runningTasks)),
        gauge("tasks.waiting", "Tasks on workers that hold no slot", sum(NodeStatus::waitingTasks)),
        gauge(
            "exchange.buffered.bytes",
            "Output that workers keep in memory",
            sum(NodeStatus::bufferedBytes)),
        gauge(
            "exchange.spilled.bytes",
            "Output that workers keep on disk",
            sum(NodeStatus::spilledBytes)),
        gauge(
            "event.loop.lag.seconds",
            "The longest wait for an event loop in the last 15 seconds",
            lag.seconds()));
  }

  private long sum(ToLongFunction<NodeStatus> figure) {
    return workers.all().stream().mapToLong(figure).sum();
  }
}
