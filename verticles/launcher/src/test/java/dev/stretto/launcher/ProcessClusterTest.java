package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.facebook.presto.jdbc.PrestoConnection;
import dev.stretto.benchmark.Answer;
import dev.stretto.benchmark.Suites;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator and two workers, each a JVM, through their life in order. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProcessClusterTest {
  @TempDir private static Path data;

  private final List<NodeProcess> workers = new ArrayList<>();
  private final List<String> workerIds = new ArrayList<>();
  private NodeProcess coordinator;
  private int clusterPort;
  private URI uri;

  @BeforeAll
  void startWorkersBeforeTheirCoordinator() throws Exception {
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      clusterPort = free.getLocalPort();
    }
    for (int worker = 0; worker < 2; worker++) {
      workers.add(
          new NodeProcess("worker", "--join", "127.0.0.1:" + clusterPort, "--memory", "1GB"));
    }
    workers.get(0).awaitLine("No coordinator .* trying");
    startCoordinator();
  }

  @AfterAll
  void killAll() {
    workers.forEach(NodeProcess::close);
    if (coordinator != null) {
      coordinator.close();
    }
  }

  @Test
  @Order(1)
  void bothWorkersAnswerTpchOverParquet() throws SQLException {
    try (Connection connection = connect()) {
      TpchFiles.create(connection, "tiny");
      connection.unwrap(PrestoConnection.class).setSessionProperty("single_task_max_size", "0B");
      for (Suites.Query query : Suites.tpch()) {
        assertThat(
                TpchFiles.untyped(Answer.of(connection, query.sql()))
                    .differenceFrom(TpchFiles.publishedAnswer(query)))
            .as(query.name())
            .isEmpty();
      }
      assertThat(
              Answer.of(connection, "SELECT DISTINCT node_id FROM system.runtime.tasks")
                  .rows()
                  .stream()
                  .map(row -> row.get(0).text()))
          .containsExactlyInAnyOrderElementsOf(workerIds);
    }
  }

  @Test
  @Order(2)
  void workersRejoinARestartedCoordinatorAsNewNodes() throws Exception {
    List<String> formerIds = List.copyOf(workerIds);
    coordinator.close();
    for (NodeProcess worker : workers) {
      worker.awaitLine("Lost the last coordinator");
    }
    startCoordinator();

    assertThat(workerIds).doesNotContainAnyElementsOf(formerIds);
    assertThat(countLineitems()).isEqualTo("60175");
  }

  @Test
  @Order(3)
  void aWorkerDrainsOnSigterm() throws Exception {
    workers.get(0).signal("TERM");
    workers.get(0).awaitLine("Draining");
    workers.get(0).awaitExit();

    assertThat(workers.get(0).log())
        .noneMatch(line -> line.contains("had not closed") || line.contains("still running"));
    assertThat(countLineitems()).isEqualTo("60175");
  }

  private void startCoordinator() throws Exception {
    coordinator =
        new NodeProcess(
            "coordinator",
            "--port",
            "0",
            "--cluster-port",
            Integer.toString(clusterPort),
            "--data",
            data.toString(),
            "--writable");
    uri = coordinator.awaitStarted().uri();
    workerIds.clear();
    for (NodeProcess worker : workers) {
      workerIds.add(worker.awaitStarted().id());
    }
  }

  private String countLineitems() throws SQLException {
    try (Connection connection = connect()) {
      return Answer.of(connection, "SELECT count(*) FROM tpch.tiny.lineitem")
          .rows()
          .get(0)
          .get(0)
          .toString();
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:presto://" + uri.getAuthority() + "/files/default", "test", null);
  }
}
