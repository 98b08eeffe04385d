package dev.stretto.launcher;

import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.config.Settings;
import dev.stretto.launcher.config.SettingsBuilder;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Nodes in the test's own process, on the real event bus and exchange. */
public final class TestCluster implements AutoCloseable {
  private static @Nullable TestCluster sharedServer;
  private static @Nullable TestCluster sharedCluster;

  private final Stretto coordinator;
  private final List<Stretto> workers = new ArrayList<>();

  /** With no workers, the one node is an unclustered server. */
  public TestCluster(int workerCount, UnaryOperator<SettingsBuilder> settings) {
    coordinator =
        workerCount == 0
            ? Stretto.start(settings.apply(base()).build())
            : Stretto.start(
                Role.COORDINATOR, settings.apply(base().set("cluster.port", 0)).build());
    IntStream.range(0, workerCount)
        .parallel()
        .mapToObj(
            worker ->
                Stretto.start(
                    Role.WORKER,
                    settings
                        .apply(base())
                        .set("cluster.join", coordinator.clusterAddress().orElseThrow())
                        .build()))
        .forEachOrdered(workers::add);
    Nodes.awaitWorkers(coordinator.vertx(), Math.max(1, workerCount));
  }

  /** One server for all tests that leave it as they found it. */
  public static synchronized TestCluster server() {
    if (sharedServer == null) {
      sharedServer = closedAtExit(new TestCluster(0, settings -> settings));
    }
    return sharedServer;
  }

  /** A coordinator and two workers, for all tests that leave them as they found them. */
  public static synchronized TestCluster twoWorkers() {
    if (sharedCluster == null) {
      sharedCluster = closedAtExit(new TestCluster(2, settings -> settings));
    }
    return sharedCluster;
  }

  /** In tpch.tiny and UTC. */
  public static ClientSession session() {
    return new ClientSession().user("test").catalog("tpch").schema("tiny").timeZone("UTC");
  }

  /** Makes even tiny tables run as several stages of several tasks. */
  public static ClientSession distributedSession() {
    return session().property("single_task_max_size", "0B");
  }

  public Stretto coordinator() {
    return coordinator;
  }

  public List<Stretto> workers() {
    return workers;
  }

  public URI uri() {
    return coordinator.uri();
  }

  public Result query(String sql, ClientSession session) {
    return coordinator.client().query(sql, session);
  }

  @Override
  public void close() {
    workers.forEach(Stretto::close);
    coordinator.close();
  }

  private static SettingsBuilder base() {
    return Settings.builder()
        .set("http.port", 0)
        .set("worker.memory", "2GB")
        .set("cluster.silence_timeout", "60s");
  }

  private static TestCluster closedAtExit(TestCluster cluster) {
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    return cluster;
  }
}
