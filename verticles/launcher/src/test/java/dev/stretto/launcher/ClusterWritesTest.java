package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.StrettoClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes shared by two workers. */
class ClusterWritesTest {
  private static final ClientSession SESSION =
      TestCluster.distributedSession().catalog("files").schema("default");
  private static final String LINES =
      "SELECT orderkey, partkey, shipinstruct FROM tpch.\"sf0.1\".lineitem";
  private static final String TOTALS =
      "SELECT count(*), sum(orderkey * partkey), max(shipinstruct) FROM ";

  @TempDir static Path folder;
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        new TestCluster(
            2,
            settings ->
                settings
                    .set("data", folder.toString())
                    .set("writable", true)
                    .set("scheduler.writer_min_size", "1MB"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String rows(String sql) {
    return cluster.query(sql, SESSION).rows().toString();
  }

  private static long files(String table) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(table))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    }
  }

  @Test
  void writersAreAddedOnlyAsDataGrows() throws IOException {
    rows("CREATE TABLE few AS SELECT orderkey FROM tpch.tiny.lineitem");
    rows("CREATE TABLE many AS " + LINES);
    assertThat(files("few")).isOne();
    assertThat(files("many")).isGreaterThan(1);

    rows("CREATE TABLE added AS " + LINES + " WITH NO DATA");
    rows("INSERT INTO added SELECT * FROM many");
    assertThat(files("added")).as("the empty file, and the insert's one").isEqualTo(2);
    assertThat(rows(TOTALS + "added")).isEqualTo(rows(TOTALS + "(" + LINES + ")"));
  }

  @Test
  void aLargeCopyIsWrittenByTheTasksThatReadIt() {
    rows(
        "CREATE TABLE notes AS SELECT orderkey, rpad(cast(orderkey AS varchar), 20000, 'x') AS note FROM tpch.tiny.orders");
    String plan = rows("EXPLAIN ANALYZE CREATE TABLE copied AS SELECT * FROM notes");

    assertThat(plan).contains("SOURCE").doesNotContain("SCALED");
    assertThat(rows("SELECT count(*), count(DISTINCT orderkey) FROM copied"))
        .isEqualTo("[[15000, 15000]]");
  }

  @Test
  void concurrentInsertsAllCount() {
    String orders = "SELECT orderkey, orderstatus FROM tpch.tiny.orders";
    rows("CREATE TABLE shared WITH (partitioned_by = ARRAY['orderstatus']) AS " + orders);
    List<CompletableFuture<String>> inserts =
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> rows("INSERT INTO shared " + orders),
                        task -> new Thread(task).start()))
            .toList();
    assertThat(rows("SELECT count(*) % 15000 FROM shared")).isEqualTo("[[0]]");
    inserts.forEach(CompletableFuture::join);
    assertThat(rows("SELECT count(*) FROM shared")).isEqualTo("[[60000]]");
  }

  @Test
  void aCanceledWriteLeavesNoTable() {
    StrettoClient client = cluster.coordinator().client();
    assertThatThrownBy(
            () ->
                client.stream(
                    "CREATE TABLE endless AS SELECT orderkey FROM tpch.sf1000.orders",
                    SESSION,
                    page -> {
                      if (page.stats().state().equals("RUNNING")) {
                        client.cancel(page.id(), SESSION);
                      }
                    }))
        .hasMessageContaining("cancel");
    assertThat(folder.resolve("endless")).doesNotExist();
    assertThat(rows("CREATE TABLE endless AS SELECT 1 AS n")).isEqualTo("[[1]]");
  }
}
