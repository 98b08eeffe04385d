package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.faults.ProcessCluster.Coordinator;
import dev.stretto.launcher.faults.ProcessCluster.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inserts into many partitions of a table while nodes, each a JVM, are killed. */
@Tag("chaos")
class WriteFaultsTest {
  private static final ClientSession SESSION =
      TestCluster.distributedSession().catalog("files").schema("default");
  private static final String ROWS =
      "SELECT orderkey, custkey % 20 AS part FROM tpch.\"sf0.3\".orders";
  private static final long ROW_COUNT = 450_000;

  @TempDir Path scratch;
  private Path data;
  private ProcessCluster cluster;

  @BeforeEach
  void open() throws IOException {
    data = Files.createDirectory(scratch.resolve("data"));
    cluster = new ProcessCluster(scratch);
  }

  @AfterEach
  void close() throws IOException {
    cluster.close();
  }

  @Test
  void anInsertCountsOnceOrNotAtAllWhicheverNodeDies() throws Exception {
    Coordinator first = startCoordinator();
    Coordinator second = startCoordinator();
    Coordinator survivor = startCoordinator();
    List<Worker> workers = cluster.startWorkers(2);
    List.of(first, second, survivor).forEach(each -> each.observer().awaitWorkers(2));
    first
        .client()
        .query("CREATE TABLE t WITH (partitioned_by = ARRAY['part']) AS " + ROWS, SESSION);

    CompletableFuture<JsonNode> writer = first.observer().next(WriteFaultsTest::isRunningWriter);
    CompletableFuture<Result> outlived = insert(first);
    String victim = writer.join().at("/status/node").asText();
    workers.stream()
        .filter(worker -> worker.id().equals(victim))
        .forEach(worker -> worker.process().close());
    outlived.join();
    assertThat(copies(survivor)).isEqualTo(2);

    killDuringInsert(first, WriteFaultsTest::isRunningWriter);
    long afterStaging = copies(survivor);
    killDuringInsert(second, event -> event.at("/status/state").asText().equals("FINISHING"));
    long afterCommitting = copies(survivor);
    assertThat(afterStaging).isBetween(2L, 3L);
    assertThat(afterCommitting).isBetween(afterStaging, afterStaging + 1);

    insert(survivor).join();
    assertThat(copies(survivor)).isEqualTo(afterCommitting + 1);
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet count =
            duckdb
                .createStatement()
                .executeQuery("SELECT count(*) FROM '" + data + "/t/*/*.parquet'")) {
      count.next();
      assertThat(count.getLong(1))
          .as("for other programs")
          .isEqualTo((afterCommitting + 1) * ROW_COUNT);
    }
  }

  private Coordinator startCoordinator() throws Exception {
    return cluster.startCoordinator("--data=" + data, "--writable");
  }

  private static boolean isRunningWriter(JsonNode event) {
    return Observer.isLiveTask(event)
        && event.at("/status/stage").asInt() == 0
        && event.at("/status/state").asText().equals("RUNNING");
  }

  private CompletableFuture<Result> insert(Coordinator coordinator) {
    return cluster.inBackground(() -> coordinator.client().query("INSERT INTO t " + ROWS, SESSION));
  }

  private void killDuringInsert(Coordinator coordinator, Predicate<JsonNode> cue) {
    CompletableFuture<JsonNode> moment =
        coordinator
            .observer()
            .next(
                event ->
                    event.path("queryId").asText().endsWith(coordinator.id()) && cue.test(event));
    CompletableFuture<Result> insert = insert(coordinator);
    moment.join();
    coordinator.process().close();
    insert.exceptionally(lost -> null).join();
  }

  /** How many times the table holds the rows, which must be the same for every one of them. */
  private static long copies(Coordinator coordinator) {
    List<List<JsonNode>> rows =
        coordinator
            .client()
            .query(
                "SELECT n, count(*) FROM (SELECT count(*) AS n FROM t GROUP BY orderkey) GROUP BY n",
                SESSION)
            .rows();
    assertThat(rows).singleElement().matches(row -> row.get(1).asLong() == ROW_COUNT);
    return rows.get(0).get(0).asLong();
  }
}
