package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.NodeProcess;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.client.StrettoClient;
import dev.stretto.launcher.faults.ProcessCluster.Coordinator;
import dev.stretto.launcher.faults.ProcessCluster.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two coordinators and three workers, each a JVM, lost one by one in order. */
@Tag("chaos")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CoordinatorFaultsTest {
  private static final String ENDLESS = "SELECT sum(quantity) FROM tpch.sf10000.lineitem";
  private static final String LONG =
      "SELECT count(*) FROM (SELECT partkey FROM tpch.sf1.lineitem GROUP BY 1)";
  private static final String SHORT = "SELECT count(*) FROM lineitem";

  /** Long enough to be dropped, and for the others to drop each other if it held them up. */
  private static final int LONG_FREEZE_SECONDS = 22;

  @TempDir private static Path scratch;

  private ProcessCluster cluster;
  private Coordinator first;
  private Coordinator second;
  private List<Worker> workers;

  @BeforeAll
  void start() throws Exception {
    cluster = new ProcessCluster(scratch);
    first = cluster.startCoordinator();
    second = cluster.startCoordinator("--set=scheduler.no_workers_wait=3s");
    workers = cluster.startWorkers(3);
    first.observer().awaitWorkers(3);
    second.observer().awaitWorkers(3);
  }

  @AfterEach
  void saveLogs() throws IOException {
    cluster.saveLogs();
  }

  @AfterAll
  void stop() throws IOException {
    cluster.close();
  }

  @Test
  @Order(1)
  void eitherCoordinatorWatchesAndCancelsTheOthersQuery() {
    List<JsonNode> events = new CopyOnWriteArrayList<>();
    CompletableFuture<JsonNode> task = second.observer().next(Observer::isLiveTask);
    CompletableFuture<Long> query = count(first, ENDLESS);
    String id = task.join().path("queryId").asText();
    second
        .client()
        .follow(
            "/v1/query/" + id + "/events",
            TestCluster.session(),
            event -> {
              if (events.isEmpty()) {
                CompletableFuture.runAsync(() -> second.client().cancel(id, TestCluster.session()));
              }
              return events.add(event);
            });

    assertThatThrownBy(query::join).hasMessageContaining("USER_CANCELED");
    assertThat(events.get(0).path("type").asText()).isEqualTo("snapshot");
    assertThat(events.get(events.size() - 1).at("/status/state").asText()).isEqualTo("FAILED");
    first.observer().awaitIdle();
  }

  @Test
  @Order(2)
  void oneThatWasFrozenAndDroppedServesAgainBesideTheOther() throws Exception {
    freezeForLong(second.process());
    assertThat(count(first, SHORT).join()).isEqualTo(60_175);
    assertThat(first.observer().workerIds())
        .containsExactlyInAnyOrderElementsOf(workers.stream().map(Worker::id).toList());
    CompletableFuture<JsonNode> back =
        first
            .observer()
            .next(
                event ->
                    event.path("coordinator").asText().equals(second.id())
                        && event.at("/status/state").asText().equals("ACTIVE"));
    second.process().signal("CONT");

    back.get(Observer.PATIENCE_SECONDS, TimeUnit.SECONDS);
    second.observer().awaitWorkers(3);
    assertThat(count(second, SHORT).join()).isEqualTo(60_175);
  }

  @Test
  @Order(3)
  void whenOneDiesItsClientsFailItsTasksAreReapedAndTheOtherCarriesOn() throws Exception {
    CompletableFuture<Long> doomed = count(first, ENDLESS);
    second.observer().awaitWorkers(all -> all.stream().allMatch(Observer::isBusy));
    CompletableFuture<Long> bystander = count(second, LONG);
    first.process().close();

    assertThatThrownBy(doomed::join).hasCauseInstanceOf(StrettoClient.ServerException.class);
    for (Worker worker : workers) {
      worker.process().awaitLine("Coordinator \\w+ has .*; dropping queries \\[\\w+");
    }
    assertThat(bystander.join()).isEqualTo(200_000);
    second.observer().awaitIdle();
    assertThat(second.observer().workerIds())
        .containsExactlyInAnyOrderElementsOf(workers.stream().map(Worker::id).toList());
  }

  @Test
  @Order(4)
  void aWorkerThatWasFrozenAndDroppedJoinsAgainWhenItWakes() throws Exception {
    NodeProcess sleeper = workers.get(0).process();
    freezeForLong(sleeper);
    assertThat(second.observer().workerIds())
        .containsExactlyInAnyOrder(workers.get(1).id(), workers.get(2).id());
    assertThat(count(second, SHORT).join()).isEqualTo(60_175);
    sleeper.signal("CONT");

    second.observer().awaitWorkers(3);
    workers.set(0, workers.get(0).current(second.observer().workerIds()));
    String id = query(second, SHORT).join().queryId();
    assertThat(second.observer().attempts(id))
        .anyMatch(attempt -> attempt.path("node").asText().equals(workers.get(0).id()));
  }

  @Test
  @Order(5)
  void aSoleCoordinatorThatWasFrozenAndDroppedGetsItsWorkersBack() throws Exception {
    freezeForLong(second.process());
    second.process().signal("CONT");

    for (int seat = 0; seat < workers.size(); seat++) {
      workers.set(seat, Worker.started(workers.get(seat).process()));
    }
    Set<String> ids = workers.stream().map(Worker::id).collect(Collectors.toSet());
    second.observer().awaitWorkers(all -> Set.copyOf(second.observer().workerIds()).equals(ids));
    assertThat(count(second, SHORT).join()).isEqualTo(60_175);
  }

  @Test
  @Order(6)
  void workersThatDrainDuringAQueryCostItNoRetryAndExit() throws Exception {
    CompletableFuture<JsonNode> task =
        second.observer().next(event -> Observer.isLiveTaskOn(workers.get(0).id(), event));
    CompletableFuture<Result> query = query(second, LONG);
    task.join();
    workers.get(0).process().signal("TERM");
    second.drain(workers.get(1));

    assertThat(query.join().rows().get(0).get(0).asLong()).isEqualTo(200_000);
    assertThat(second.observer().attempts(query.join().queryId()))
        .noneMatch(attempt -> attempt.path("state").asText().equals("FAILED"));
    for (Worker worker : workers.subList(0, 2)) {
      worker.process().awaitExit();
      assertThat(worker.process().log())
          .noneMatch(line -> line.contains("had not closed") || line.contains("still running"));
    }
  }

  @Test
  @Order(7)
  void withNoWorkerLeftAQueryFailsAfterABoundedWait() {
    CompletableFuture<JsonNode> task = second.observer().next(Observer::isLiveTask);
    CompletableFuture<Long> running = count(second, ENDLESS);
    task.join();
    workers.forEach(worker -> worker.process().close());

    assertThatThrownBy(running::join).hasMessageContaining("NO_NODES_AVAILABLE");
    assertThatThrownBy(count(second, SHORT)::join).hasMessageContaining("NO_NODES_AVAILABLE");
  }

  private static void freezeForLong(NodeProcess process) throws Exception {
    process.signal("STOP");
    TimeUnit.SECONDS.sleep(LONG_FREEZE_SECONDS);
  }

  private CompletableFuture<Long> count(Coordinator coordinator, String sql) {
    return query(coordinator, sql).thenApply(result -> result.rows().get(0).get(0).asLong());
  }

  private CompletableFuture<Result> query(Coordinator coordinator, String sql) {
    return cluster.inBackground(
        () -> coordinator.client().query(sql, TestCluster.distributedSession()));
  }
}
