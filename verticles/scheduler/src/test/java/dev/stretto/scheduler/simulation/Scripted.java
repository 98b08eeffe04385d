package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.TaskStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What the scripted tests share: a world with default settings, and a few usual queries. */
abstract class Scripted {
  static final long MB = 1 << 20;

  /** Heavy enough to be a task of its own. */
  static final long TASK = 256 * MB;

  final World world = new World();
  final PlanBuilder plans = world.plans();

  Stage scanStage(SimTable table) {
    return plans.stage(Distribution.SOURCE, plans.scan(table));
  }

  /** A scan that writes four buckets. */
  Stage shuffled(SimTable table, boolean materialized) {
    return plans.stage(Distribution.SOURCE, plans.scan(table), 4, materialized, true);
  }

  /** Scans a table, and aggregates it in a second stage. */
  SimClient submitScan(SimTable table) {
    PlanBuilder own = world.plans();
    return world.submit(own.gathered(own.stage(Distribution.SOURCE, own.scan(table))));
  }

  SimClient submitOneTask() {
    PlanBuilder own = world.plans();
    own.stage(Distribution.SINGLE, own.aggregate(own.scan(SimTable.of(1, MB))));
    return world.submit(own.plan());
  }

  /** Attempts of the query's first stage take this long, and all others no time to speak of. */
  void scansTake(long millis) {
    world.setFates(spec -> Fate.takes(spec.inputs().isEmpty() ? millis : 3));
  }

  static List<TaskStatus> scanAttempts(SimClient client) {
    return client.attempts(client.submitted().stage(new StageId(0)));
  }

  static Map<NodeId, Long> byNode(List<TaskStatus> attempts) {
    return attempts.stream()
        .collect(Collectors.groupingBy(TaskStatus::node, Collectors.counting()));
  }

  static long firstStart(SimClient client, Stage stage) {
    return client.attempts(stage).stream().mapToLong(TaskStatus::createdAt).min().orElseThrow();
  }

  static long lastStart(SimClient client, Stage stage) {
    return client.attempts(stage).stream().mapToLong(TaskStatus::createdAt).max().orElseThrow();
  }

  static long lastEnd(SimClient client, Stage stage) {
    return client.attempts(stage).stream().mapToLong(TaskStatus::endedAt).max().orElseThrow();
  }

  /** Runs until the stage has a live attempt, and gives that attempt's worker. */
  SimWorker awaitWorkerRunning(SimClient client, Stage stage) {
    Supplier<Optional<SimWorker>> running =
        () ->
            client.attempts(stage).stream()
                .filter(attempt -> !attempt.state().isDone())
                .map(attempt -> world.worker(attempt.node()))
                .filter(SimWorker::isInService)
                .findFirst();
    world.runUntil(() -> running.get().isPresent());
    return running.get().orElseThrow();
  }
}
