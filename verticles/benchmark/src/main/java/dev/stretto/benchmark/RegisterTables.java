package dev.stretto.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "register",
    description =
        "Declares and analyzes each Parquet or CSV folder in DIR as a Hive table in a peer's schema, so that it reads the same files.")
final class RegisterTables implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "DIR")
  private Path folder = Path.of("");

  @Parameters(index = "1", paramLabel = "TARGET", description = Target.DESCRIPTION)
  private Target target = new Target("", "");

  @Option(
      names = "--scheme",
      description =
          "What the peer puts before a local path: local:// for Trino, file:// for Presto.")
  private String scheme = "local://";

  @Override
  public Integer call() throws Exception {
    try (Connection files = Target.duckdb(folder).connect();
        Connection peer = target.connect()) {
      Answer.of(peer, "CREATE SCHEMA IF NOT EXISTS " + peer.getSchema());
      for (Path table : Target.tablesIn(folder)) {
        String name = '"' + table.getFileName().toString() + '"';
        String columns =
            Answer.of(files, "DESCRIBE " + name).rows().stream()
                .map(column -> "\"" + column.get(0) + "\" " + column.get(1))
                .collect(Collectors.joining(", "));
        Answer.of(
            peer,
            "CREATE TABLE %s (%s) WITH (%s, external_location = '%s%s')"
                .formatted(name, columns, format(table), scheme, table));
        Answer.of(peer, "ANALYZE " + name);
      }
    }
    return 0;
  }

  private static String format(Path table) throws IOException {
    return Target.isCsv(table)
        ? "format = 'TEXTFILE', skip_header_line_count = 1, textfile_field_separator = '%s'"
            .formatted(Target.CSV_SEPARATOR)
        : "format = 'PARQUET'";
  }
}
