package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.Stretto;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Page;
import dev.stretto.launcher.config.Settings;
import dev.stretto.model.message.Addresses;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Loads that stall other schedulers, on a real server. The simulator has the faults. */
class LoadScenariosTest {
  private static final String ENDLESS_JOIN =
      "SELECT count(*) FROM tpch.sf10000.lineitem JOIN supplier USING (suppkey)";

  private final TestCluster server = TestCluster.server();
  private final Observer observer = new Observer(server.coordinator().vertx(), server.uri());

  @Test
  void fiftySmallQueriesEndWhileALongJoinRuns() {
    List<Long> answers = new CopyOnWriteArrayList<>();
    Consumer<String> smallQueriesThenCancel =
        join -> {
          try {
            for (int query = 0; query < 50; query++) {
              answers.add(number(server, "SELECT count(*) FROM nation", TestCluster.session()));
            }
          } finally {
            observer.client().cancel(join, TestCluster.session());
          }
        };
    assertThatThrownBy(
            () -> observer.runAndThen(ENDLESS_JOIN, TestCluster.session(), smallQueriesThenCancel))
        .hasMessageContaining("USER_CANCELED");
    assertThat(answers).hasSize(50).containsOnly(25L);
  }

  @Test
  void joinsFinishOnOneSlotWithOnePageBuffersAndSkewedKeys() {
    String sql =
        """
        SELECT count(*) * 100000 + count(n.name)
        FROM (SELECT if(orderkey %% 3 = 0, custkey, %s) AS custkey FROM orders) o
        LEFT JOIN (customer c JOIN nation n ON c.nationkey = n.nationkey) ON o.custkey = c.custkey
        """;
    try (TestCluster cramped =
        new TestCluster(
            0, settings -> settings.set("worker.slots", 1).set("worker.buffer_memory", "1kB"))) {
      for (String commonKey : List.of("7", "NULL")) {
        String join = sql.formatted(commonKey);
        long expected = number(server, join, TestCluster.session());
        for (String policy : List.of("phased", "all-at-once")) {
          for (String distribution : List.of("PARTITIONED", "BROADCAST")) {
            ClientSession session =
                TestCluster.distributedSession()
                    .property("execution_policy", policy)
                    .property("hash_partition_count", "4")
                    .property("join_distribution_type", distribution);
            assertThat(number(cramped, join, session)).isEqualTo(expected);
          }
        }
      }
    }
  }

  @Test
  void aClientThatPausesGetsTenMillionRowsWhileBuffersStaySmall() {
    String sql = "SELECT x FROM UNNEST(sequence(1, 10000)) a(x), UNNEST(sequence(1, 1000)) b(y)";
    try (TestCluster impatient =
        new TestCluster(0, settings -> settings.set("http.client_timeout", "4s"))) {
      Observer watcher = new Observer(impatient.coordinator().vertx(), impatient.uri());
      // A heartbeat comes each second, so the pauses pass the timeout together but never alone.
      Semaphore heartbeats = new Semaphore(0);
      impatient
          .coordinator()
          .vertx()
          .eventBus()
          .consumer(Addresses.COORDINATORS, alive -> heartbeats.release());
      AtomicLong rows = new AtomicLong();
      List<Long> buffered = new ArrayList<>();
      watcher.client().stream(
          sql,
          TestCluster.session(),
          page -> {
            if (rows.addAndGet(page.rows().size()) > buffered.size() * 2_000_000L) {
              heartbeats.drainPermits();
              heartbeats.acquireUninterruptibly(2);
              JsonNode worker = watcher.workers().get(0);
              buffered.add(
                  worker.get("bufferedBytes").asLong() + worker.get("spilledBytes").asLong());
            }
          });
      assertThat(rows).hasValue(10_000_000);
      assertThat(buffered).hasSize(5).allMatch(bytes -> bytes < 16 << 20);
    }
  }

  @Test
  void aClientThatStopsReadingIsAbandonedAndLeavesNothingBehind() {
    try (TestCluster impatient =
        new TestCluster(0, settings -> settings.set("http.client_timeout", "2s"))) {
      Observer watcher = new Observer(impatient.coordinator().vertx(), impatient.uri());
      Consumer<Page> stopsAtFirstRows =
          page -> {
            if (!page.rows().isEmpty()) {
              watcher.awaitWorkers(all -> watcher.get("/v1/query/" + page.id()).has("failure"));
            }
          };
      assertThatThrownBy(
              () ->
                  watcher.client().stream(
                      "SELECT orderkey FROM tpch.sf1000.orders",
                      TestCluster.session(),
                      stopsAtFirstRows))
          .hasMessageContaining("ABANDONED_QUERY");
      watcher.awaitIdle();
    }
  }

  @Test
  @Tag("slow")
  void aQueryAtTheInstantOfReadinessRunsOnFiftyStarts() {
    for (int start = 0; start < 50; start++) {
      try (Stretto node = Stretto.start(Settings.builder().set("http.port", 0).build())) {
        assertThat(node.query("SELECT name FROM tpch.tiny.region").rows()).hasSize(5);
      }
    }
  }

  private static long number(TestCluster cluster, String sql, ClientSession session) {
    return cluster.query(sql, session).rows().get(0).get(0).asLong();
  }
}
