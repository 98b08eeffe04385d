package dev.stretto.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * Something to time.
 *
 * @param url a JDBC URL, or {@code duckdb:DIR} for plain DuckDB over the Parquet and CSV folders in
 *     DIR
 */
record Target(String name, String url) {
  static final String DESCRIPTION =
      "NAME=URL, where URL is jdbc:presto://..., jdbc:trino://... or duckdb:DIR. Ratios are to the first.";

  /** No TPC-H value has it, so nothing needs quotes, which Hive's text format lacks. */
  static final char CSV_SEPARATOR = '|';

  private static final String DUCKDB = "duckdb:";

  static Target parse(String text) {
    String[] parts = text.split("=", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException("expected NAME=URL");
    }
    return new Target(parts[0], parts[1]);
  }

  static Target duckdb(Path folder) {
    return new Target("duckdb", DUCKDB + folder);
  }

  Connection connect() throws SQLException, IOException {
    Properties properties = new Properties();
    if (!url.startsWith(DUCKDB)) {
      properties.setProperty("user", "benchmark");
      return DriverManager.getConnection(url, properties);
    }
    properties.setProperty("autoinstall_known_extensions", "false");
    Connection connection = DriverManager.getConnection("jdbc:duckdb:", properties);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET parquet_metadata_cache = true");
      statement.execute("CREATE MACRO regexp_like(text, pattern) AS regexp_matches(text, pattern)");
      for (Path table : tablesIn(Path.of(url.substring(DUCKDB.length())))) {
        String files = isCsv(table) ? "**/*.csv" : "**/*.parquet";
        statement.execute(
            "CREATE VIEW \"%s\" AS FROM %s"
                .formatted(table.getFileName(), quoted(table.resolve(files))));
      }
    }
    return connection;
  }

  /** The server's HTTP address. */
  URI http(String path) {
    return URI.create(
        "http://" + URI.create(url.substring("jdbc:".length())).getAuthority() + path);
  }

  static String quoted(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  static boolean isCsv(Path table) throws IOException {
    try (Stream<Path> files = Files.list(table)) {
      return files.anyMatch(file -> file.toString().endsWith(".csv"));
    }
  }

  static List<Path> tablesIn(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder.toAbsolutePath())) {
      return entries
          .filter(Files::isDirectory)
          .filter(entry -> entry.getFileName().toString().matches("[a-z]\\w*"))
          .sorted()
          .toList();
    }
  }
}
