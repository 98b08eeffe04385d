package dev.stretto.benchmark;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prepare-files",
    description =
        "Makes the tables of the files suite in the new folder OUT, from TPC-H's Parquet folders in TPCH.")
final class PrepareFiles implements Callable<Integer> {
  /** DuckDB keeps a buffer for each file that a statement is writing. */
  private static final int FILES_PER_STATEMENT = 100;

  @Parameters(index = "0", paramLabel = "TPCH")
  private Path tpch = Path.of("");

  @Parameters(index = "1", paramLabel = "OUT")
  private Path out = Path.of("");

  @Option(names = "--small-files", description = "How many files orders_small has.")
  private int smallFiles = 20_000;

  @Override
  public Integer call() throws Exception {
    Files.createDirectory(out);
    try (Connection duckdb = Target.duckdb(tpch).connect();
        Statement statement = duckdb.createStatement()) {
      writeLineitem(statement);
      writeSmallOrders(statement);
    }
    return 0;
  }

  private void writeLineitem(Statement statement) throws IOException, SQLException {
    Path copy = Files.createDirectory(out.resolve("lineitem"));
    Path text = Files.createDirectory(out.resolve("lineitem_csv"));
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(tpch.resolve("lineitem"), "*.parquet")) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        Files.copy(file, copy.resolve(name));
        statement.execute(
            "COPY (FROM %s) TO %s (HEADER, DELIMITER '%s', QUOTE '')"
                .formatted(
                    Target.quoted(file),
                    Target.quoted(text.resolve(name.replace(".parquet", ".csv"))),
                    Target.CSV_SEPARATOR));
      }
    }
  }

  private void writeSmallOrders(Statement statement) throws IOException, SQLException {
    Path table = Files.createDirectory(out.resolve("orders_small"));
    Path draft = out.resolve("_draft");
    statement.execute(
        "CREATE TABLE numbered AS SELECT *, ntile(%d) OVER (ORDER BY o_orderkey) - 1 AS part FROM orders ORDER BY part"
            .formatted(smallFiles));
    for (int first = 0; first < smallFiles; first += FILES_PER_STATEMENT) {
      int end = Math.min(smallFiles, first + FILES_PER_STATEMENT);
      statement.execute(
          "COPY (FROM numbered WHERE part >= %d AND part < %d) TO %s (FORMAT parquet, PARTITION_BY (part))"
              .formatted(first, end, Target.quoted(draft)));
      for (int part = first; part < end; part++) {
        Path folder = draft.resolve("part=" + part);
        Files.move(
            folder.resolve("data_0.parquet"), table.resolve("part-%05d.parquet".formatted(part)));
        Files.delete(folder);
      }
    }
    Files.delete(draft);
  }
}
