package dev.stretto.engine.instance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineTest {
  @TempDir Path folder;
  private Engine engine;

  @BeforeEach
  void open() {
    engine = new Engine(64 << 20, folder.resolve("spill"));
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void touchesOnlyAdmittedFolders() throws Exception {
    Path data = Files.createDirectory(folder.resolve("o'data"));
    Path sibling = Files.createDirectory(folder.resolve("o'data2"));
    Files.writeString(data.resolve("in"), "inside");
    Files.writeString(sibling.resolve("out"), "outside");
    Files.createSymbolicLink(data.resolve("link"), sibling.resolve("out"));
    assertThatThrownBy(() -> read(data.resolve("in"))).hasMessageContaining("Permission");

    engine.admit(List.of(data));

    assertThat(read(data.resolve("in"))).isEqualTo("inside");
    for (Path outside :
        List.of(sibling.resolve("out"), data.resolve("../o'data2/out"), data.resolve("link"))) {
      assertThatThrownBy(() -> read(outside)).hasMessageContaining("Permission");
    }
    assertThatThrownBy(() -> value("SET enable_external_access=true"))
        .hasMessageContaining("locked");
  }

  @Test
  void admitsAFolderThatIsReachedThroughALink() throws Exception {
    Path data = Files.createDirectory(folder.resolve("data"));
    Files.writeString(data.resolve("in"), "inside");
    Path link = Files.createSymbolicLink(folder.resolve("link"), data);
    engine.admit(List.of(link));
    assertThat(read(link.resolve("in"))).isEqualTo("inside");
  }

  @Test
  void aConnectionInUseOutlivesAChangeOfFence() throws Exception {
    try (Lease lease = engine.connect()) {
      engine.admit(List.of(folder));
      assertThat(value(lease, "SELECT 6 * 7")).isEqualTo("42");
    }
  }

  @Test
  void theTwoInstancesShareOneBudget() throws Exception {
    String limit = "SELECT current_setting('memory_limit')";
    assertThat(value(limit)).isEqualTo("64.0 MiB");
    try (Lease wide = engine.connectWide()) {
      assertThat(value(wide, limit)).isEqualTo("48.0 MiB");
      assertThat(value(wide, "SELECT current_setting('threads')"))
          .isEqualTo(Integer.toString(Runtime.getRuntime().availableProcessors()));
      assertThat(value(limit)).isEqualTo("16.0 MiB");
    }
    assertThat(value(limit)).isEqualTo("64.0 MiB");
    assertThat(value("SELECT current_setting('threads')")).isEqualTo("1");
  }

  @Test
  void spillsWhatDoesNotFitEvenAfterItsFolderWasClearedAway() throws Exception {
    value("SELECT 1");
    Path cleared = engine.spillFolder();
    Files.delete(cleared.resolve("lock"));
    Files.delete(cleared);

    assertThat(
            value(
                "SELECT count(*) FROM (SELECT i, min(i) m, max(i) n FROM range(2500000) t(i) GROUP BY i) WHERE m = n"))
        .isEqualTo("2500000");
    engine.close();
    assertThat(folder.resolve("spill")).isEmptyDirectory();
  }

  @Test
  void interruptsAStatementWhileItsBatchesAreFetched() throws Exception {
    String fewRowsThenNone =
        "SELECT i FROM range(1000000000000000) t(i) WHERE i < 100000 OR hash(i) = 0";
    ScheduledExecutorService canceller = Executors.newSingleThreadScheduledExecutor();
    try (BufferAllocator allocator = new RootAllocator();
        Lease lease = engine.connect();
        Statement statement = lease.connection().createStatement();
        DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery(fewRowsThenNone);
        ArrowReader reader = (ArrowReader) rows.arrowExportStream(allocator, 90_000)) {
      assertThat(reader.loadNextBatch()).isTrue();
      canceller.scheduleAtFixedRate(lease::interrupt, 20, 20, TimeUnit.MILLISECONDS);
      assertThatThrownBy(reader::loadNextBatch).hasMessageContaining("Interrupted");
    } finally {
      canceller.shutdown();
    }
    assertThat(value("SELECT 1")).isEqualTo("1");
  }

  private String read(Path file) throws SQLException {
    return value("SELECT content FROM read_text('" + file.toString().replace("'", "''") + "')");
  }

  private String value(String sql) throws SQLException {
    try (Lease lease = engine.connect()) {
      return value(lease, sql);
    }
  }

  private static String value(Lease lease, String sql) throws SQLException {
    try (Statement statement = lease.connection().createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
