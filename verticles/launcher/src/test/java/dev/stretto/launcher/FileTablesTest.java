package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files read and written through SQL, in several stages of several tasks. */
class FileTablesTest {
  @TempDir static Path folder;
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        new TestCluster(
            0, settings -> settings.set("data", folder.toString()).set("writable", true));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String rows(String sql) {
    return cluster
        .query(sql, TestCluster.distributedSession().catalog("files").schema("default"))
        .rows()
        .toString();
  }

  @Test
  void aTableIsCreatedAddedToViewedAndDropped() {
    String orders = "SELECT orderkey, orderstatus, orderdate FROM tpch.tiny.orders";
    assertThat(rows("CREATE TABLE t WITH (partitioned_by = ARRAY['orderstatus']) AS " + orders))
        .isEqualTo("[[15000]]");
    assertThat(rows("INSERT INTO t " + orders + " WHERE orderstatus = 'P'")).isEqualTo("[[363]]");
    rows("CREATE VIEW pending AS SELECT * FROM t WHERE orderstatus = 'P'");
    assertThat(rows("SELECT count(*), count(DISTINCT orderkey) FROM pending"))
        .isEqualTo("[[726, 363]]");
    assertThat(rows("SELECT * FROM t EXCEPT " + orders)).isEqualTo("[]");
    assertThat(rows("SHOW CREATE TABLE t")).contains("partitioned_by = ARRAY['orderstatus']");
    rows("DROP VIEW pending");
    rows("DROP TABLE t");
    assertThat(folder.resolve("t")).doesNotExist();
  }

  @Test
  void aWriteThatFailsAddsNothing() {
    rows("CREATE TABLE kept AS SELECT BIGINT '1' AS n");
    assertThatThrownBy(
            () -> rows("INSERT INTO kept SELECT 1 / (60000 - orderkey) FROM tpch.tiny.orders"))
        .hasMessageContaining("zero");
    assertThat(rows("SELECT * FROM kept")).isEqualTo("[[1]]");
  }

  @Test
  void filesSortedByAKeyAreAggregatedRangeByRange() {
    String lines = "SELECT orderkey, linenumber FROM tpch.tiny.lineitem WHERE orderkey / 20000 = ";
    rows("CREATE TABLE sorted AS " + lines + 0);
    IntStream.rangeClosed(1, 3).forEach(part -> rows("INSERT INTO sorted " + lines + part));
    String query =
        "SELECT count(*), sum(n) FROM (SELECT count(*) AS n FROM sorted GROUP BY orderkey)";
    assertThat(rows("EXPLAIN (TYPE DISTRIBUTED) " + query)).contains("GROUPED");
    assertThat(rows(query)).isEqualTo("[[15000, 60175]]");
  }

  @Test
  void everyTaskReadsTextWithTheSchemaThatPlanningChose() throws IOException {
    Path table = Files.createDirectory(folder.resolve("prices"));
    Files.writeString(table.resolve("1.csv"), "Zip,Price\n10001,2\n");
    Files.writeString(table.resolve("2.csv"), "price;zip\r\n0,5;02134\r\n");
    assertThat(rows("SELECT min(zip), sum(price) FROM prices")).isEqualTo("[[\"02134\", 2.5]]");
    Files.writeString(table.resolve("3.csv"), "zip,price\n1\n2,3\n");
    assertThatThrownBy(() -> rows("SELECT * FROM prices")).hasMessageContaining("3.csv, line 2");
  }

  @Test
  void oneLargeCsvFileIsSharedAmongTasksOrCores() throws IOException {
    String row = "%d,\"two\nlines" + ".".repeat(100) + "\"";
    Files.write(
        folder.resolve("large.csv"),
        Stream.concat(Stream.of("n,note"), IntStream.range(0, 100_000).mapToObj(row::formatted))
            .toList());
    String query = "SELECT count(*), sum(n), max(length(note)) FROM large";

    assertThat(rows(query)).isEqualTo("[[100000, 4999950000, 109]]");
    assertThat(
            cluster.query(query, TestCluster.session().catalog("files").schema("default")).rows())
        .hasToString("[[100000, 4999950000, 109]]");
    assertThat(rows("SELECT count(*) FROM large a JOIN large b USING (n)")).isEqualTo("[[100000]]");
  }
}
