package dev.stretto.launcher;

import dev.stretto.benchmark.Answer;
import dev.stretto.benchmark.Answer.Cell;
import dev.stretto.benchmark.Suites;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * TPC-H as Parquet tables with the specification's names and types, and its published answers at
 * scale 0.01.
 */
public final class TpchFiles {
  private static final List<String> TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

  private TpchFiles() {}

  /** Copies a schema of the tpch catalog to the connection's own. */
  public static void create(Connection connection, String schema) throws SQLException {
    for (String table : TABLES) {
      String prefix = table.equals("partsupp") ? "ps" : table.substring(0, 1);
      String source = "tpch." + schema + "." + table;
      String columns =
          Answer.of(connection, "DESCRIBE " + source).rows().stream()
              .map(
                  column ->
                      ("double".equals(column.get(1).text())
                              ? "CAST(%2$s AS decimal(15,2)) AS %1$s_%2$s"
                              : "%2$s AS %1$s_%2$s")
                          .formatted(prefix, column.get(0)))
              .collect(Collectors.joining(", "));
      Answer.of(connection, "CREATE TABLE " + table + " AS SELECT " + columns + " FROM " + source);
    }
  }

  static Answer publishedAnswer(Suites.Query query) {
    return new Answer(
        Suites.resource("io/trino/tpch/queries/" + query.name() + ".result")
            .lines()
            .skip(1)
            .map(line -> Stream.of(line.split("\\|")).map(TpchFiles::cell).toList())
            .toList());
  }

  /** The published answers carry no types, so text that looks like a number is compared as one. */
  static Answer untyped(Answer answer) {
    return new Answer(
        answer.rows().stream()
            .map(
                row ->
                    row.stream()
                        .map(cell -> cell.text() == null ? cell : cell(cell.text()))
                        .toList())
            .toList());
  }

  private static Cell cell(String text) {
    return Cell.of(
        text.equals("null")
            ? null
            : text.matches("-?\\d+(\\.\\d+)?") ? new BigDecimal(text) : text);
  }
}
