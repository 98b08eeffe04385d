package dev.stretto.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.client.Result;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A result's rows as sorted lines, alike for Stretto and for a reference database. */
public final class TextRows {
  private TextRows() {}

  public static List<String> of(Result result) {
    return result.rows().stream()
        .map(row -> row.stream().map(JsonNode::asText).collect(Collectors.joining(" ")))
        .sorted()
        .toList();
  }

  public static List<String> of(Connection reference, String sql) throws SQLException {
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
