package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.client.QueryFailedException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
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
        expected = rows(reference, sql);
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
      return TestCluster.server().query(sql, TestCluster.session()).rows().stream()
          .map(row -> row.stream().map(JsonNode::asText).collect(Collectors.joining(" ")))
          .sorted()
          .toList();
    } catch (QueryFailedException e) {
      return List.of(e.getMessage());
    }
  }

  private static List<String> rows(Connection reference, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = reference.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows.stream().sorted().toList();
  }
}
