package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.config.SettingsBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Needs a folder on a disk of about 8 MB, such as {@code mount -t tmpfs -o size=8m} makes. */
@Tag("chaos")
@EnabledIfSystemProperty(named = FullDiskTest.DISK, matches = ".+")
class FullDiskTest {
  static final String DISK = "stretto.chaos.disk";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0B    | SELECT count(*) FROM (SELECT DISTINCT orderkey, partkey, extendedprice FROM tpch.sf1.lineitem)
          100GB | SELECT count(*) FROM (SELECT DISTINCT orderkey, partkey, extendedprice, rpad(shipmode, 200, 'x') FROM tpch.sf1.lineitem)
          100GB | CREATE TABLE big AS SELECT orderkey, partkey, extendedprice FROM tpch.sf1.lineitem
          """)
  void aQueryThatFillsTheDiskFailsAloneAndGivesTheSpaceBack(String singleTask, String sql)
      throws IOException {
    Path disk = Files.createTempDirectory(Path.of(System.getProperty(DISK)), "full");
    long free = Files.getFileStore(disk).getUsableSpace();
    try (TestCluster server = new TestCluster(0, settings -> onDisk(settings, disk))) {
      ClientSession session = new ClientSession().property("single_task_max_size", singleTask);
      CompletableFuture<Result> filler =
          CompletableFuture.supplyAsync(() -> server.query(sql, session));
      do {
        Result beside = server.query("SELECT count(*) FROM nation", TestCluster.session());
        assertThat(beside.rows().get(0).get(0).asInt()).isEqualTo(25);
      } while (!filler.isDone());

      assertThatThrownBy(filler::join).hasMessageContaining("disk");
      new Observer(server.coordinator().vertx(), server.uri()).awaitIdle();
      assertThat(server.coordinator().query("SHOW TABLES").rows()).isEmpty();
      assertThat(Files.getFileStore(disk).getUsableSpace()).isGreaterThan(free - (1 << 20));
      server.coordinator().query("CREATE TABLE small AS SELECT name FROM tpch.tiny.nation");
    }
  }

  private static SettingsBuilder onDisk(SettingsBuilder settings, Path disk) {
    try {
      return settings
          .set("data", Files.createDirectory(disk.resolve("data")))
          .set("writable", true)
          .set("worker.memory", "512MB")
          .set("worker.buffer_memory", "1MB")
          .set("worker.spill_directory", disk);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
