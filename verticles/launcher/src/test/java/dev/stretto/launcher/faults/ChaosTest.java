package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.benchmark.Suites;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.TpchFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Nodes' logs are left in target/node-logs. */
class ChaosTest {
  private static final long SEED = Long.getLong("stretto.chaos.seed", 1);
  private static final int QUERIES = Integer.getInteger("stretto.chaos.queries", 200);
  private static final int AT_ONCE = Integer.getInteger("stretto.chaos.concurrency", 22);
  private static final List<Integer> TIMED_QUERIES = List.of(1, 9, 18);

  @TempDir private Path scratch;
  @TempDir private Path generated;

  @Test
  void queriesOutliveAKillAFreezeAndADrain() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(scratch)) {
      Chaos chaos = new Chaos(cluster, tables(), SEED);
      for (Fault fault : List.of(Fault.RESTART, Fault.FREEZE, Fault.DRAIN)) {
        int hitBefore = chaos.report().queriesHit();
        while (chaos.report().queriesHit() == hitBefore && chaos.report().problems().isEmpty()) {
          chaos.round(fault, 5);
        }
      }
      assertThat(chaos.report().problems()).isEmpty();
    }
  }

  @Test
  @Tag("chaos")
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void everyQueryThatAFaultHitsGivesItsUndisturbedAnswer() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(scratch)) {
      Chaos chaos = new Chaos(cluster, tables(), SEED);
      ChaosReport report = chaos.report();
      List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
      Random order = new Random(SEED);
      for (int round = 0; report.queriesHit() < QUERIES && report.problems().size() < 20; round++) {
        if (round % faults.size() == 0) {
          Collections.shuffle(faults, order);
        }
        Fault fault = faults.get(round % faults.size());
        chaos.round(fault, AT_ONCE);
        System.out.printf("After round %d: %s%n", round + 1, report);
      }
      for (int number : TIMED_QUERIES) {
        chaos.timeLoss(Suites.tpch().get(number - 1));
      }
      System.out.printf("Chaos with seed %d: %s%n", SEED, report);
      assertThat(report.problems()).isEmpty();
    }
  }

  /** TPC-H as Parquet: a folder that is given, or else scale 0.01. */
  private Path tables() throws SQLException {
    String given = System.getProperty("stretto.chaos.data");
    if (given != null) {
      return Path.of(given);
    }
    try (TestCluster writer =
            new TestCluster(0, settings -> settings.set("data", generated).set("writable", true));
        Connection connection =
            DriverManager.getConnection(
                "jdbc:presto://" + writer.uri().getAuthority() + "/files/default", "test", null)) {
      TpchFiles.create(connection, "tiny");
    }
    return generated;
  }
}
