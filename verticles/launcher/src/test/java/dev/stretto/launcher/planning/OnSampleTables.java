package dev.stretto.launcher.planning;

import dev.stretto.benchmark.Answer;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.config.SettingsBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A server over {@link SampleTables}, for tests that compare its answers with another engine's. */
abstract class OnSampleTables {
  @TempDir static Path folder;
  static SampleTables tables;
  static TestCluster roomy;

  @BeforeAll
  static void serveTables() throws SQLException, IOException {
    tables = new SampleTables(folder);
    roomy = serve(4, settings -> settings);
  }

  @AfterAll
  static void closeTables() throws SQLException {
    roomy.close();
    tables.close();
  }

  static TestCluster serve(int slots, UnaryOperator<SettingsBuilder> more) {
    return new TestCluster(
        0,
        settings -> more.apply(settings.set("data", folder.toString()).set("worker.slots", slots)));
  }

  /** For a longer search: {@code -Dfirst.seed=1000 -Dseeds=5000}. */
  static LongStream seeds() {
    long first = Long.getLong("first.seed", 0);
    return LongStream.range(first, first + Long.getLong("seeds", 40));
  }

  static ClientSession session(String settings) {
    ClientSession session =
        TestCluster.session()
            .catalog("files")
            .schema("default")
            .property("query_max_run_time", "2m");
    Stream.of(settings.split(" "))
        .filter(setting -> !setting.isEmpty())
        .map(setting -> setting.split("="))
        .forEach(setting -> session.property(setting[0], setting[1]));
    return session;
  }

  static Answer answer(Result result) {
    return new Answer(
        result.rows().stream()
            .map(
                row ->
                    row.stream()
                        .map(
                            value ->
                                Answer.Cell.of(
                                    value.isNumber() ? value.numberValue() : value.textValue()))
                        .toList())
            .toList());
  }
}
