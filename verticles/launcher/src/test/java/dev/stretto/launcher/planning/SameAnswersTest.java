package dev.stretto.launcher.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.benchmark.Answer;
import dev.stretto.launcher.TestCluster;
import dev.stretto.model.session.SessionProperties.JoinDistribution;
import dev.stretto.model.session.SessionProperties.Materialization;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** However a query is planned and scheduled, it gives plain DuckDB's answer. */
class SameAnswersTest extends OnSampleTables {
  private static final List<String> QUERIES =
      List.of(
          "SELECT s, count(DISTINCT k), sum(DISTINCT v), count(*), max(id) FILTER (WHERE v = 4) FROM large GROUP BY s",
          "SELECT m.s, count(*), sum(l.v) FROM large l JOIN medium m ON l.k = m.id JOIN small t ON m.k = t.id WHERE t.v < 9 GROUP BY m.s",
          "SELECT count(*), count(l.id), count(m.id) FROM large l FULL JOIN medium m ON l.id = m.id AND l.v < m.v",
          "SELECT id FROM medium WHERE k NOT IN (SELECT id FROM small) AND EXISTS (SELECT 1 FROM large l WHERE l.k = medium.k AND l.v = 3)",
          "WITH w AS (SELECT k, count(DISTINCT v) n FROM large GROUP BY k) SELECT k, rank() OVER (ORDER BY k) FROM w WHERE n = (SELECT min(n) FROM w)");

  private static TestCluster cramped;

  @BeforeAll
  static void start() {
    cramped =
        serve(
            1,
            settings ->
                settings.set("worker.max_waiting_tasks", 1).set("worker.buffer_memory", "1kB"));
  }

  @AfterAll
  static void stop() {
    cramped.close();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomQueryInOneTaskAndInMany(long seed) throws SQLException {
    String sql = RandomQueries.query(seed);
    List<String> settings = settings().toList();
    check(roomy, sql, "");
    check(roomy, sql, settings.get((int) (seed % settings.size())));
    check(
        roomy, sql, "single_task_max_size=" + List.of("0B", "8kB", "100kB").get((int) (seed % 3)));
  }

  static Stream<String> settings() {
    return Stream.of("all-at-once", "phased", "adaptive")
        .flatMap(
            policy ->
                Stream.of(Materialization.values())
                    .flatMap(
                        strategy ->
                            Stream.of(JoinDistribution.values())
                                .map(
                                    distribution ->
                                        "single_task_max_size=0B execution_policy=%s exchange_materialization_strategy=%s join_distribution_type=%s"
                                            .formatted(policy, strategy, distribution))));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void everyPolicyStrategyAndDistribution(String settings) throws SQLException {
    for (String sql : QUERIES) {
      check(roomy, sql, settings);
      check(cramped, sql, settings);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      is only       | join_max_broadcast_table_size=4kB  | SELECT sum(l.v) FROM large l JOIN medium m ON l.k = m.k WHERE m.id * 1 < 40
      tasks share   | join_distribution_type=PARTITIONED | SELECT count(*), sum(m.v) FROM skewed x LEFT JOIN medium m ON x.k = m.k
      gave no rows  | join_distribution_type=PARTITIONED | SELECT count(*) FROM large l JOIN medium m ON l.k = m.k WHERE m.v * 2 = 7
      the keys of   | join_distribution_type=PARTITIONED | SELECT sum(l.v) FROM large l JOIN small t ON l.id = t.k WHERE t.v = 3
      side has      | join_distribution_type=PARTITIONED | SELECT count(l.v) FROM medium m LEFT JOIN large l ON l.k = m.k AND l.id * 1 < 20 AND l.v >= 0
      """)
  void replanningIsRecordedAndKeepsTheAnswer(String reason, String setting, String sql)
      throws SQLException {
    String settings = "single_task_max_size=0B " + setting;
    check(roomy, sql, settings);
    assertThat(
            roomy.query("EXPLAIN ANALYZE " + sql, session(settings)).rows().get(0).get(0).asText())
        .contains(reason);
  }

  private static void check(TestCluster cluster, String sql, String settings) throws SQLException {
    Answer expected = tables.answer(sql);
    try {
      assertThat(answer(cluster.query(sql, session(settings))).differenceFrom(expected))
          .as("%s with %s", sql, settings)
          .isEmpty();
    } catch (RuntimeException e) {
      throw new AssertionError(sql + " with " + settings + " failed: " + e.getMessage(), e);
    }
  }
}
