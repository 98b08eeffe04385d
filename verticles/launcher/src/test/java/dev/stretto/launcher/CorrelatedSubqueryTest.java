package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.client.QueryFailedException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Presto refuses most of these queries, so DuckDB's own decorrelation of the same text is the
 * reference. {@code -Dsubqueries=N} runs more of them.
 */
class CorrelatedSubqueryTest {
  @Test
  void agreesWithDuckDb() {
    int queries = Integer.getInteger("subqueries", 40);
    int compared = 0;
    List<String> differences = new ArrayList<>();
    for (int seed = 0; seed < queries; seed++) {
      String sql = new RandomSubqueries(seed * 7919L).query();
      List<String> expected;
      try (Connection reference = DriverManager.getConnection("jdbc:duckdb:")) {
        expected = TextRows.of(reference, sql);
      } catch (SQLException e) {
        continue; // DuckDB cannot plan a few of them.
      }
      compared++;
      List<String> actual = rows(sql);
      if (!actual.equals(expected)) {
        differences.add("\n" + sql + "\n  expected " + expected + "\n  got " + actual);
      }
    }
    assertThat(differences).isEmpty();
    assertThat(compared).isGreaterThan(queries * 3 / 4);
  }

  private static List<String> rows(String sql) {
    try {
      return TextRows.of(TestCluster.server().query(sql, TestCluster.session()));
    } catch (QueryFailedException e) {
      return List.of(e.getMessage());
    }
  }
}
