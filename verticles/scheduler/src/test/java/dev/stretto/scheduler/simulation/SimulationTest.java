package dev.stretto.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.StageStatus;
import dev.stretto.model.status.TaskStatus;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random queries under random faults. {@code -Dstretto.simulation.seeds=100000} runs more of them,
 * and {@code -Dstretto.simulation.seed=17} replays one.
 */
class SimulationTest {
  private static final long SEEDS = Long.getLong("stretto.simulation.seeds", 2_000);
  private static final Long ONLY_SEED = Long.getLong("stretto.simulation.seed");

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void everySeedKeepsEveryInvariant() {
    LongStream seeds = ONLY_SEED == null ? LongStream.range(0, SEEDS) : LongStream.of(ONLY_SEED);
    Map<String, Integer> seen = new TreeMap<>();
    seeds.forEach(
        seed ->
            RandomRun.play(seed, Sabotage.NONE).stream()
                .flatMap(SimulationTest::happenings)
                .forEach(happening -> seen.merge(happening, 1, Integer::sum)));
    if (ONLY_SEED == null) {
      assertThat(seen)
          .as("what the seeds covered")
          .containsKeys(
              "success",
              "success after a retry",
              "speculation",
              "second execution",
              "stage CANCELED",
              "SKIP_STAGE",
              "BROADCAST_JOIN",
              "SWAP_JOIN_SIDES",
              "USER_CANCELED",
              "DIVISION_BY_ZERO",
              "NO_NODES_AVAILABLE",
              "REMOTE_HOST_GONE",
              "waited for SLOW_CLIENT",
              "waited for SLOW_CONSUMER",
              "waited for EARLIER_PHASE",
              "waited for MATERIALIZATION_LIMIT");
    }
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 0; seed < 20; seed++) {
      assertThat(attemptsOf(seed)).isEqualTo(attemptsOf(seed));
    }
  }

  @Test
  void catchesASchedulerThatSealsInputsTooSoon() {
    UnaryOperator<WorkerCommand> sealAtOnce =
        command ->
            command instanceof AddProducers more && more.sealedCount() < 0
                ? new AddProducers(
                    more.attempt(),
                    more.source(),
                    more.firstIndex(),
                    more.producers(),
                    more.firstIndex() + more.producers().size())
                : command;
    assertCaught(new Sabotage(UnaryOperator.identity(), sealAtOnce), "gave a wrong answer");
  }

  @Test
  void catchesASchedulerThatDoesNotVoidReadersOfAnUnrepeatableTask() {
    UnaryOperator<QueryPlan> allRepeatable =
        plan ->
            new QueryPlan(
                plan.stages().stream()
                    .map(
                        s ->
                            new Stage(
                                s.id(),
                                s.fragment(),
                                s.distribution(),
                                s.output(),
                                s.materialized(),
                                true,
                                s.estimate()))
                    .toList());
    assertCaught(new Sabotage(allRepeatable, UnaryOperator.identity()), "mixed two runs");
  }

  @Test
  void catchesASchedulerThatForgetsToReleaseOutput() {
    UnaryOperator<WorkerCommand> neverRelease =
        command -> command instanceof ReleaseQuery ? null : command;
    assertCaught(new Sabotage(UnaryOperator.identity(), neverRelease), "still keeps");
  }

  private static void assertCaught(Sabotage sabotage, String violation) {
    assertThatThrownBy(
            () -> LongStream.range(0, 2_000).forEach(seed -> RandomRun.play(seed, sabotage)))
        .hasMessageContaining(violation);
  }

  private static List<List<TaskStatus>> attemptsOf(long seed) {
    return RandomRun.play(seed, Sabotage.NONE).stream().map(SimClient::attempts).toList();
  }

  private static Stream<String> happenings(SimClient client) {
    Set<String> seen = new HashSet<>();
    seen.add(client.failure() == null ? "success" : client.failure().code().name());
    client.changes().forEach(change -> seen.add(change.kind().name()));
    for (TaskStatus attempt : client.attempts()) {
      if (attempt.attempt() > 0 && client.failure() == null) {
        seen.add(attempt.speculative() ? "speculation" : "success after a retry");
      }
    }
    for (StageStatus stage : client.stageHistory()) {
      seen.add(stage.attempt() > 0 ? "second execution" : "stage " + stage.state());
      stage.waitMillis().keySet().forEach(reason -> seen.add("waited for " + reason));
    }
    return seen.stream();
  }
}
