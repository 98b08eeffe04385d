package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.stretto.benchmark.ProcessStatus;
import dev.stretto.exchange.Pages;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Page;
import dev.stretto.launcher.client.StrettoClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator and two workers in this process, which is measured as a whole. */
@Tag("slow")
class SoakTest {
  private static final int QUERIES = Integer.getInteger("stretto.soak.queries", 50_000);
  private static final int LAPS = 5;
  private static final int CLIENTS = 8;
  private static final long MB = 1 << 20;

  private record Usage(
      long heapMb,
      long residentMb,
      long arrowBytes,
      int threads,
      long openFiles,
      long spillFiles) {}

  @TempDir private Path spill;

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void memoryThreadsAndFilesStayLevel() throws Exception {
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try (TestCluster cluster =
        new TestCluster(
            2,
            settings ->
                settings
                    .set("worker.spill_directory", spill)
                    .set("worker.buffer_memory", "256kB"))) {
      Observer observer = new Observer(cluster.coordinator().vertx(), cluster.uri());
      List<Usage> laps = new ArrayList<>();
      for (int lap = 1; lap <= LAPS; lap++) {
        IntStream.range((lap - 1) * QUERIES / LAPS, lap * QUERIES / LAPS)
            .mapToObj(number -> CompletableFuture.runAsync(() -> run(observer, number), clients))
            .toList()
            .forEach(CompletableFuture::join);
        observer.awaitIdle();
        laps.add(measure());
        System.out.printf("After %d queries: %s%n", lap * QUERIES / LAPS, laps.get(lap - 1));
      }
      // The first laps fill the history, the caches and the thread pools.
      assertLevel(laps.get(1), laps.get(LAPS - 1));
    } finally {
      clients.shutdownNow();
    }
  }

  private static void assertLevel(Usage early, Usage last) {
    assertThat(last.heapMb()).isLessThan(early.heapMb() + 20);
    assertThat(last.residentMb()).isLessThan(early.residentMb() + 100);
    assertThat(last.arrowBytes()).isZero();
    assertThat(last.threads()).isLessThan(early.threads() + 20);
    assertThat(last.openFiles()).isLessThan(early.openFiles() + 40);
    assertThat(last.spillFiles()).isEqualTo(early.spillFiles());
  }

  /** Of 100 queries, 70 succeed, 20 fail and 10 are cancelled. No two have the same text. */
  private static void run(Observer observer, int number) {
    StrettoClient client = observer.client();
    int kind = number * 37 % 100;
    String text = " -- " + number;
    if (kind < 15) {
      expect(client, "SELECT " + number, TestCluster.session(), number);
    } else if (kind < 65) {
      expect(
          client,
          "SELECT sum(nationkey) + " + number + " FROM nation",
          TestCluster.session(),
          300 + number);
    } else if (kind < 70) {
      String join = "SELECT count(*) FROM nation JOIN region USING (regionkey)";
      expect(client, join + text, partitioned(), 25);
    } else if (kind < 75) {
      expectError(client, "SELEKT" + text, TestCluster.session(), "SYNTAX_ERROR");
    } else if (kind < 80) {
      expectError(
          client, "SELECT * FROM missing" + number, TestCluster.session(), "does not exist");
    } else if (kind < 90) {
      ClientSession session = kind < 88 ? TestCluster.session() : partitioned();
      expectError(
          client, "SELECT sum(1 / nationkey) FROM nation" + text, session, "DIVISION_BY_ZERO");
    } else if (kind < 97) {
      cancelAt(client, "SELECT name FROM nation" + text, page -> true);
    } else if (kind < 99) {
      cancelOnFirstTask(observer, number);
    } else {
      cancelAt(
          client, "SELECT orderkey FROM tpch.sf100.orders" + text, page -> !page.rows().isEmpty());
    }
  }

  private static ClientSession partitioned() {
    return TestCluster.distributedSession().property("join_distribution_type", "PARTITIONED");
  }

  private static void expect(StrettoClient client, String sql, ClientSession session, long value) {
    assertThat(client.query(sql, session).rows().get(0).get(0).asLong()).isEqualTo(value);
  }

  private static void expectError(
      StrettoClient client, String sql, ClientSession session, String error) {
    assertThatThrownBy(() -> client.query(sql, session)).hasMessageContaining(error);
  }

  /** The client cancels a query whose reader throws. */
  private static void cancelAt(StrettoClient client, String sql, Predicate<Page> moment) {
    Consumer<Page> reader =
        page -> {
          if (moment.test(page)) {
            throw new CancellationException();
          }
        };
    assertThatThrownBy(() -> client.stream(sql, TestCluster.session(), reader))
        .isInstanceOf(CancellationException.class);
  }

  private static void cancelOnFirstTask(Observer observer, int number) {
    String sql = "SELECT count(DISTINCT custkey + " + number + ") FROM tpch.sf100.orders";
    assertThatThrownBy(
            () ->
                observer.runAndThen(
                    sql,
                    TestCluster.session(),
                    id -> observer.client().cancel(id, TestCluster.session())))
        .hasMessageContaining("USER_CANCELED");
  }

  private Usage measure() throws IOException {
    System.gc();
    long residentKb = ProcessStatus.residentKilobytes(ProcessHandle.current().pid());
    try (Stream<Path> files = Files.walk(spill)) {
      return new Usage(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MB,
          residentKb / 1024,
          Pages.ALLOCATOR.getAllocatedMemory(),
          ManagementFactory.getThreadMXBean().getThreadCount(),
          ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
              .getOpenFileDescriptorCount(),
          files.filter(Files::isRegularFile).count());
    }
  }
}
