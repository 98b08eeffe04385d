package dev.stretto.launcher.cluster;

import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MultiMapConfig;
import com.hazelcast.config.NetworkConfig;
import dev.stretto.launcher.config.ClusterSettings;
import java.util.List;
import java.util.Map;

/** Hazelcast as Stretto uses it: explicit peers, no calls outside, and few threads. */
public final class HazelcastConfigs {
  private static final Map<String, String> PROPERTIES =
      Map.ofEntries(
          Map.entry("hazelcast.phone.home.enabled", "false"),
          Map.entry("hazelcast.socket.bind.any", "false"),
          Map.entry("hazelcast.shutdownhook.enabled", "false"),
          Map.entry("hazelcast.health.monitoring.level", "OFF"),
          Map.entry("hazelcast.slow.operation.detector.enabled", "false"),
          // It holds only the event bus's subscriptions.
          Map.entry("hazelcast.partition.count", "7"),
          Map.entry("hazelcast.operation.thread.count", "2"),
          Map.entry("hazelcast.operation.generic.thread.count", "2"),
          Map.entry("hazelcast.operation.response.thread.count", "1"),
          Map.entry("hazelcast.io.thread.count", "1"),
          Map.entry("hazelcast.event.thread.count", "2"),
          Map.entry("hazelcast.heartbeat.interval.seconds", "1"),
          Map.entry("hazelcast.wait.seconds.before.join", "0"),
          Map.entry("hazelcast.max.wait.seconds.before.join", "0"),
          Map.entry("hazelcast.max.join.seconds", "20"),
          Map.entry("hazelcast.mastership.claim.timeout.seconds", "10"),
          Map.entry("hazelcast.merge.first.run.delay.seconds", "5"),
          Map.entry("hazelcast.merge.next.run.delay.seconds", "5"),
          Map.entry("hazelcast.graceful.shutdown.max.wait", "5"));

  private HazelcastConfigs() {}

  /** A lite member holds no data, so its coming and going moves none. */
  public static Config of(ClusterSettings settings, int port, boolean lite) {
    // Hazelcast logs before it reads a configuration.
    System.getProperties().putIfAbsent("hazelcast.logging.type", "slf4j");
    // While it spins on a connection to a frozen peer, the writing thread serves only its task
    // queue. Heartbeats to the others must go that way, or they all drop this node.
    System.getProperties().putIfAbsent("hazelcast.io.selectionKeyWakeupEnabled", "false");
    Config config = new Config().setClusterName(settings.name()).setLiteMember(lite);
    PROPERTIES.forEach(config::setProperty);
    config.setProperty(
        "hazelcast.max.no.heartbeat.seconds", Long.toString(settings.silenceTimeout().toSeconds()));
    config.setProperty("hazelcast.local.localAddress", settings.host());
    config.getMetricsConfig().setEnabled(false);
    config.getSerializationConfig().setJavaSerializationFilterConfig(noForeignClasses());
    config.addMultiMapConfig(
        new MultiMapConfig("__vertx.subs")
            .setValueCollectionType(MultiMapConfig.ValueCollectionType.SET));

    NetworkConfig network =
        config.getNetworkConfig().setPort(port).setPortAutoIncrement(false).setReuseAddress(true);
    JoinConfig join = network.getJoin();
    join.getMulticastConfig().setEnabled(false);
    join.getAutoDetectionConfig().setEnabled(false);
    join.getTcpIpConfig()
        .setEnabled(true)
        .setMembers(
            settings.join().isEmpty() ? List.of(settings.host() + ":" + port) : settings.join());
    return config;
  }

  /**
   * With the defaults on, an allow-list admits only the JDK's and Hazelcast's own classes besides.
   */
  private static JavaSerializationFilterConfig noForeignClasses() {
    JavaSerializationFilterConfig filter = new JavaSerializationFilterConfig();
    filter.getWhitelist().addPrefixes("io.vertx.");
    return filter;
  }
}
