package dev.stretto.launcher.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.benchmark.Answer;
import dev.stretto.launcher.RandomSubqueries;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.QueryFailedException;
import dev.stretto.launcher.client.StrettoClient;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares random queries with a running Presto: {@code -Pslow -Dpresto.url=http://127.0.0.1:8080
 * -Dseeds=300}. Those that Presto refuses are reported as skipped. A rare failure may be one of the
 * faults of Presto that docs/sql.md lists.
 */
@Tag("slow")
@EnabledIfSystemProperty(named = "presto.url", matches = ".+")
class AgreesWithPrestoTest extends OnSampleTables {
  private static StrettoClient presto;

  @BeforeAll
  static void connect() {
    presto =
        StrettoClient.of(
            roomy.coordinator().vertx(), URI.create(System.getProperty("presto.url")), null);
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
      Answer actual = answer(roomy.query(sql, session(settings)));
      assertThat(actual.differenceFrom(expected)).as("%s with %s", sql, settings).isEmpty();
    }
  }

  private static Answer prestoAnswer(String sql) {
    try {
      return answer(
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
