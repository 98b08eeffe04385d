package dev.stretto.launcher.config;

import dev.stretto.model.settings.Bounds;
import dev.stretto.model.settings.TlsSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node meets the others.
 *
 * @param name nodes join only a cluster of the same name
 * @param port Hazelcast's; 0 picks a free one, and null leaves the choice to the node's role
 * @param join coordinators, each as HOST:PORT
 * @param tls mutual TLS for the event bus and the exchange
 * @param silenceTimeout how long a member may miss heartbeats before it is dropped
 */
public record ClusterSettings(
    String name,
    String host,
    @Nullable Integer port,
    List<String> join,
    int eventBusPort,
    int exchangePort,
    @Nullable TlsSettings tls,
    Duration silenceTimeout) {
  public ClusterSettings {
    Bounds.port("port", port == null ? 0 : port);
    Bounds.port("event_bus_port", eventBusPort);
    Bounds.port("exchange_port", exchangePort);
    // Members send a heartbeat each second.
    Bounds.atLeast(Duration.ofSeconds(2), "silence_timeout", silenceTimeout);
  }

  public static ClusterSettings defaults() {
    return new ClusterSettings(
        "stretto", "127.0.0.1", null, List.of(), 0, 0, null, Duration.ofSeconds(8));
  }
}
