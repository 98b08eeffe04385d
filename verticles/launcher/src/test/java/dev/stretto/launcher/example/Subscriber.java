package dev.stretto.launcher.example;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.function.Consumer;

/** Prints each change of a query's state. It needs only vertx-core and vertx-hazelcast. */
public final class Subscriber {
  private Subscriber() {}

  /** Takes a coordinator's cluster address, such as 127.0.0.1:5701. */
  public static void main(String[] arguments) {
    subscribe(arguments[0], System.out::println);
  }

  static Vertx subscribe(String coordinator, Consumer<String> printer) {
    Config config =
        new Config()
            .setClusterName("stretto")
            .setLiteMember(true)
            .setProperty("hazelcast.partition.count", "7")
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.heartbeat.interval.seconds", "1")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", "127.0.0.1");
    JoinConfig join = config.getNetworkConfig().setPort(0).getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(true).addMember(coordinator);

    Vertx vertx =
        Vertx.builder()
            .with(new VertxOptions().setEventBusOptions(new EventBusOptions().setHost("127.0.0.1")))
            .withClusterManager(new HazelcastClusterManager(config))
            .buildClustered()
            .await();
    vertx
        .eventBus()
        .<JsonObject>consumer(
            "stretto.status.queries",
            message -> {
              JsonObject status = message.body().getJsonObject("status");
              printer.accept(status.getString("id") + " " + status.getString("state"));
            })
        .completion()
        .await();
    return vertx;
  }
}
