package dev.stretto.launcher.planning;

import dev.stretto.benchmark.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Assumptions;

/**
 * Tables of (id, k, v, s), both as folders of Parquet files in order of id and in a plain DuckDB
 * that gives reference answers. All but id have NULLs.
 */
final class SampleTables implements AutoCloseable {
  private final Connection duckdb;
  private final Path folder;
  private final Map<String, Answer> answers = new HashMap<>();

  private final StringJoiner inPresto = new StringJoiner(", ");

  SampleTables(Path folder) throws SQLException, IOException {
    this.folder = folder;
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    execute(
        "SET threads = 1; SET disabled_optimizers = 'deliminator'; SET default_null_order = 'nulls_last'");
    create("large", 12_000, 4, "i // 2", "i * 7 % 1000");
    create("medium", 1_500, 3, "i * 2", "i * 13 % 700");
    create("small", 40, 1, "i", "i % 25");
    create("skewed", 40_000, 4, "i", "CASE WHEN i % 10 > 0 THEN 7 ELSE i % 1000 END");
    create("nothing_here", 0, 1, "i", "i");
  }

  private void create(String name, int rows, int files, String id, String key)
      throws SQLException, IOException {
    String select =
        """
        SELECT %s AS id, CASE WHEN i %% 17 > 0 THEN %s END AS k,
          CASE WHEN i %% 11 > 0 THEN i * 3 %% 20 END AS v,
          CASE WHEN i %% 13 > 0 THEN 's' || CAST(i %% 6 AS varchar) END AS s"""
            .formatted(id, key);
    execute("CREATE TABLE %s AS %s FROM range(%d) t(i)".formatted(name, select, rows));
    inPresto.add(
        """
        %s AS (%s FROM (SELECT a * 100 + b AS i FROM UNNEST(sequence(0, %d)) x(a), UNNEST(sequence(0, 99)) y(b))
          WHERE i < %d)"""
            .formatted(name, select.replace("//", "/"), rows / 100, rows));
    Path table = Files.createDirectories(folder.resolve(name));
    for (int file = 0; file < files; file++) {
      execute(
          "COPY (FROM %s ORDER BY rowid LIMIT %d OFFSET %d) TO '%s'"
              .formatted(
                  name, rows / files, rows / files * file, table.resolve(file + ".parquet")));
    }
  }

  /** The query with the tables written out, for a Presto that cannot read their files. */
  String selfContained(String sql) {
    return "WITH " + inPresto + " SELECT * FROM (" + sql + ")";
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(sql);
    }
  }

  Answer answer(String sql) throws SQLException {
    Answer known = answers.get(sql);
    if (known == null) {
      known = compute(sql);
      answers.put(sql, known);
    }
    return known;
  }

  /**
   * Plain DuckDB cannot run some correlated subqueries, and then there is nothing to compare with.
   */
  private Answer compute(String sql) throws SQLException {
    try {
      return Answer.of(duckdb, sql);
    } catch (SQLException e) {
      Assumptions.assumeFalse(e.getMessage().contains("Not implemented Error"), e.getMessage());
      throw e;
    }
  }

  @Override
  public void close() throws SQLException {
    duckdb.close();
  }
}
