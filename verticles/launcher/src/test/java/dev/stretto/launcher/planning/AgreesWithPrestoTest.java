package dev.stretto.launcher.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.benchmark.Answer;
import dev.stretto.launcher.RandomSubqueries;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.QueryFailedException;
import dev.stretto.launcher.client.StrettoClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares random queries with a running Presto: {@code -Pslow -Dpresto.url=http://127.0.0.1:8080
 * -Dseeds=300}. Those that Presto refuses are reported as skipped.
 */
@Tag("slow")
@EnabledIfSystemProperty(named = "presto.url", matches = ".+")
class AgreesWithPrestoTest {
  @TempDir static Path folder;
  private static SampleTables tables;
  private static TestCluster stretto;
  private static StrettoClient presto;

  @BeforeAll
  static void start() throws SQLException, IOException {
    tables = new SampleTables(folder);
    stretto = tables.serve(4, settings -> settings);
    presto =
        StrettoClient.of(
            stretto.coordinator().vertx(), URI.create(System.getProperty("presto.url")), null);
  }

  @AfterAll
  static void stop() throws SQLException {
    stretto.close();
    tables.close();
  }

  static LongStream seeds() {
    return SameAnswersTest.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void joinsAggregatesAndWindows(long seed) {
    String sql = RandomQueries.query(seed);
    check(sql, tables.selfContained(sql));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void correlatedSubqueries(long seed) {
    String sql = new RandomSubqueries(seed * 7919).queryThatPrestoRuns();
    check(sql, sql);
  }

  private static void check(String sql, String forPresto) {
    Answer expected = prestoAnswer(forPresto);
    for (String settings : List.of("", "single_task_max_size=0B")) {
      Answer actual = SameAnswersTest.answer(stretto.query(sql, SameAnswersTest.session(settings)));
      assertThat(actual.differenceFrom(expected)).as("%s with %s", sql, settings).isEmpty();
    }
  }

  private static Answer prestoAnswer(String sql) {
    try {
      return SameAnswersTest.answer(
          presto.query(
              sql,
              TestCluster.session()
                  .property("offset_clause_enabled", "true")
                  .property("query_max_run_time", "1m")));
    } catch (QueryFailedException e) {
      return Assumptions.abort("Presto refuses it: " + e.getMessage());
    }
  }
}
