package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.StartTask;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.session.Session;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.scheduler.Coordinator;
import dev.stretto.scheduler.query.OutputReader;
import dev.stretto.scheduler.query.Surroundings;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Measures what scheduling one task costs, by running a scan through the real scheduler on workers
 * that finish each task a millisecond after they get it. The time includes those workers' own.
 */
public final class SchedulingCost {
  private static final int SLOTS = 4;
  private static final int SPLITS_PER_TASK = 8;
  private static final TaskOutput NO_ROWS =
      new TaskOutput(List.of(0L), List.of(0L), List.of(), null, null);

  public record Result(int workers, int splits, long tasks, long nanos) {
    public double microsPerTask() {
      return nanos / 1e3 / tasks;
    }

    public double tasksPerSecond() {
      return tasks * 1e9 / nanos;
    }
  }

  private final SchedulerSettings settings = SchedulerSettings.defaults();
  private final SimClock clock = new SimClock();
  private final SimCatalog catalog = new SimCatalog(clock);
  private final Coordinator coordinator;
  private long tasks;
  private Dispatching outcome;

  private SchedulingCost() {
    OutputReader nothingToRead =
        output -> {
          throw new IllegalStateException("No task makes rows");
        };
    coordinator =
        new Coordinator(
            new NodeId("coord"),
            settings,
            clock,
            new Surroundings(this::command, nothingToRead, catalog, this::dispatch));
  }

  public static Result measure(int workers, int splits) {
    // So that a run does not pay for collecting the one before.
    System.gc();
    return new SchedulingCost().run(workers, splits);
  }

  private Result run(int workers, int splits) {
    for (int worker = 0; worker < workers; worker++) {
      NodeStatus status =
          new NodeStatus(
              new NodeId("w" + worker),
              "http://host" + worker,
              null,
              NodeStatus.State.ACTIVE,
              SLOTS,
              0,
              0,
              0,
              0,
              0,
              new NodeStatus.Cores("host" + worker, SLOTS));
      coordinator.receive(new WorkerReport(status, 1, 0, SLOTS, List.of(), List.of()));
    }
    PlanBuilder plans = new PlanBuilder(catalog);
    plans.stage(
        Distribution.SOURCE,
        plans.scan(SimTable.of(splits, settings.maxBatch().bytes() / SPLITS_PER_TASK)));
    QueryId query = new QueryId("q_coord");
    Session session = new Session("sim", null, null, "UTC", Map.of(), Map.of(), 0);

    long start = System.nanoTime();
    coordinator.admit(new StartQuery(query, plans.plan(), session), clock).start();
    coordinator.receive(new FetchResults(query, 1));
    while (outcome == null && clock.step()) {}
    long nanos = System.nanoTime() - start;

    if (!(outcome instanceof Results)) {
      throw new IllegalStateException("The scan did not finish: " + outcome);
    }
    return new Result(workers, splits, tasks, nanos);
  }

  private Future<Void> command(NodeId worker, WorkerCommand command) {
    if (command instanceof StartTask start) {
      tasks++;
      TaskUpdate finished =
          new TaskUpdate(
              start.task().attempt(),
              1,
              TaskState.FINISHED,
              null,
              false,
              TaskStats.NONE,
              NO_ROWS,
              null,
              null);
      clock.after(Duration.ofMillis(1), () -> coordinator.receive(finished));
    }
    return Future.succeededFuture();
  }

  private void dispatch(Dispatching news) {
    if (news instanceof Results || news instanceof QueryFailed) {
      outcome = news;
    }
  }
}
