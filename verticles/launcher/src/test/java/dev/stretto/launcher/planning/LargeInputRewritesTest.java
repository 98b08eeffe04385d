package dev.stretto.launcher.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.TextRows;
import dev.stretto.launcher.client.ClientSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rewrites that only many rows set off give plain DuckDB's answers, in one task and in many.
 */
class LargeInputRewritesTest {
  private static final String SALES =
      """
      SELECT i AS id, i // 10 AS ticket, CAST(i % 20 AS INTEGER) AS day, i % 3 AS shop,
        CASE WHEN i % 11 > 0 THEN i * 7 % 60000 - 30000 END AS buyer, i * 13 % 50000 AS item
      FROM range(300000) t(i)""";
  private static final String OFFERS =
      """
      SELECT CASE WHEN i % 9 > 0 THEN i // 2 * 97 END AS item, i % 3 AS shop, i * 500 AS since
      FROM range(400) t(i)""";
  private static final String DAYS =
      "SELECT CAST(i AS INTEGER) AS day, i // 2 AS pair FROM range(20) t(i)";

  @TempDir static Path folder;
  private static Connection duckdb;
  private static TestCluster server;

  @BeforeAll
  static void writeTables() throws Exception {
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    write("sales", SALES);
    write("offers", OFFERS);
    write("days", DAYS);
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(
          "COPY sales TO '%s' (FORMAT parquet, PARTITION_BY (day))"
              .formatted(folder.resolve("daily")));
    }
    server = new TestCluster(0, settings -> settings.set("data", folder.toString()));
  }

  private static void write(String table, String select) throws Exception {
    Path file = Files.createDirectory(folder.resolve(table)).resolve("rows.parquet");
    try (Statement statement = duckdb.createStatement()) {
      statement.execute("CREATE TABLE " + table + " AS " + select);
      statement.execute("COPY " + table + " TO '" + file + "' (ROW_GROUP_SIZE 20000)");
    }
  }

  @AfterAll
  static void stop() throws SQLException {
    server.close();
    duckdb.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(DISTINCT buyer) FROM sales",
        "SELECT shop, count(DISTINCT buyer), count(*), max(item) FROM sales GROUP BY shop",
        "SELECT count(DISTINCT buyer) FILTER (WHERE shop = 1), count(DISTINCT item), count(buyer) FROM sales",
        "SELECT shop, count(DISTINCT buyer), count(DISTINCT id), count(DISTINCT day), min(id) FROM sales GROUP BY ROLLUP (shop)",
        "SELECT count(DISTINCT buyer), count(*) FROM sales WHERE id + ticket < 0"
      })
  void countsCloseIntegersAsBits(String sql) throws SQLException {
    assertRewrittenAndRight(sql, "word_bit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), sum(id) FROM sales s JOIN offers o ON s.item = o.item AND s.shop = o.shop",
        "SELECT count(*), sum(id) FROM sales s JOIN offers o ON s.item = o.item AND s.id > o.since",
        "SELECT count(*) FROM sales s WHERE EXISTS (SELECT 1 FROM offers o WHERE s.item = o.item AND s.shop = o.shop)"
      })
  void screensAJoinByItsBestKey(String sql) throws SQLException {
    assertRewrittenAndRight(sql, " first");
  }

  @Test
  void dropsOnlyTheRepeatsThatNoUseCounts() throws SQLException {
    String pairs =
        "WITH pairs AS (SELECT a.shop + b.day AS n FROM sales a JOIN sales b ON a.ticket = b.ticket AND a.id < b.id) ";
    assertRewrittenAndRight(
        pairs
            + "SELECT count(*) FROM days WHERE day IN (SELECT n FROM pairs) AND pair IN (SELECT n - 4 FROM pairs)",
        "Aggregate by");
    assertRewrittenAndRight(
        pairs + "SELECT count(*) FROM pairs WHERE n IN (SELECT n - 4 FROM pairs)", "Shared");
  }

  @Test
  void aJoinSkipsThePartitionsThatMatchNothing() throws SQLException {
    String sql = "SELECT count(*), sum(id) FROM daily JOIN days USING (day) WHERE pair = 3";
    ClientSession session = session().property("single_task_max_size", "1MB");
    assertThat(rows(sql, session)).isEqualTo(expected(sql.replace("daily", "sales")));
    assertThat(rows("EXPLAIN ANALYZE " + sql, session).get(0))
        .contains("limit files.default.daily.day to 2 values");
  }

  @Test
  void eachTaskScansABuildSideThatIsCheaperToReadThanToFetch() throws SQLException {
    String sql = "SELECT count(*), sum(b.item) FROM sales a JOIN sales b ON a.item = b.id + 1";
    ClientSession session =
        session()
            .property("single_task_max_size", "1MB")
            .property("join_distribution_type", "BROADCAST");
    assertThat(rows("EXPLAIN (TYPE DISTRIBUTED) " + sql, session).get(0))
        .containsPattern("Scan files.default.sales .* replicated");
    assertThat(rows(sql, session)).isEqualTo(expected(sql));
  }

  private static void assertRewrittenAndRight(String sql, String mark) throws SQLException {
    assertThat(rows("EXPLAIN (TYPE DISTRIBUTED) " + sql, session()).get(0)).contains(mark);
    assertThat(rows(sql, session())).isEqualTo(expected(sql));
    assertThat(rows(sql, session().property("single_task_max_size", "0B")))
        .isEqualTo(expected(sql));
  }

  private static ClientSession session() {
    return TestCluster.session().catalog("files").schema("default");
  }

  private static List<String> rows(String sql, ClientSession session) {
    return TextRows.of(server.query(sql, session));
  }

  private static List<String> expected(String sql) throws SQLException {
    return TextRows.of(duckdb, sql);
  }
}
