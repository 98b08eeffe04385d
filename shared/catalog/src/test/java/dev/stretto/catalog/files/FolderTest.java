package dev.stretto.catalog.files;

import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.Connector;
import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.Scans;
import dev.stretto.catalog.Table;
import dev.stretto.engine.instance.Engine;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.CatalogConfig;
import dev.stretto.model.table.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A writable catalog over an empty folder for each test. */
abstract class FolderTest {
  static final String SCHEMA = "default";

  @TempDir static Path root;
  static Engine engine;

  Path folder;
  Connector connector;

  @BeforeAll
  static void openEngine() throws IOException {
    engine = new Engine(256 << 20, root);
    engine.admit(List.of(Files.createDirectory(root.resolve("data"))));
  }

  @AfterAll
  static void closeEngine() {
    engine.close();
  }

  @BeforeEach
  void openCatalog() throws IOException {
    folder = Files.createTempDirectory(root.resolve("data"), "it's [a] ").toRealPath();
    connector = open(folder, true);
  }

  static Connector open(Path folder, boolean writable) {
    return new Catalogs(
            List.of(
                new CatalogConfig("files", "files", Map.of(SCHEMA, folder.toString()), writable)))
        .connector("files");
  }

  Path file(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }

  Path text(String name, String content) throws IOException {
    return Files.writeString(file(name), content);
  }

  void sample(String table) throws IOException {
    text("_" + table + ".options.json", "{\"version\": 1, \"sample\": true}");
  }

  /** With row groups of 2,048 rows. */
  Path parquet(String name, String select) throws IOException, SQLException {
    Path file = file(name);
    Scans.execute(
        engine,
        "COPY ("
            + select
            + ") TO "
            + SqlText.string(file.toString())
            + " (FORMAT parquet, ROW_GROUP_SIZE 2048)");
    return file;
  }

  Table table(String name) {
    return connector.table(SCHEMA, name).orElseThrow();
  }

  String columns(String name) {
    return table(name).columns().stream()
        .map(column -> column.name() + " " + column.type())
        .collect(Collectors.joining(", "));
  }

  List<String> rows(String name, String... columns) {
    return query(Scans.of(table(name), columns), "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM t");
  }

  List<String> query(Scan scan, String query) {
    return query(scan, Scans.splits(connector, scan), query);
  }

  List<String> query(Scan scan, List<Split> splits, String query) {
    return Scans.rows(engine, connector.read(scan, splits), query);
  }

  String select(Scan scan, List<Split> splits) {
    return ((ScanSource.Sql) connector.read(scan, splits)).select();
  }
}
