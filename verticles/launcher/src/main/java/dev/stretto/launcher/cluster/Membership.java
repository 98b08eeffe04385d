package dev.stretto.launcher.cluster;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.Member;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastException;
import dev.stretto.launcher.config.ClusterSettings;
import dev.stretto.launcher.config.StartupException;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.ClusterEvent.NodeLeft;
import dev.stretto.model.settings.TlsSettings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;

/** A node's place in the Hazelcast cluster, and the clustered Vert.x that runs on it. */
public final class Membership implements MembershipListener {
  private static final String NODE_ATTRIBUTE = "stretto.node";
  private static final int BUS_TIMEOUT_MILLIS = 10_000;

  /** A worker found no coordinator of its cluster's name to join. */
  public static final class NoCoordinatorException extends RuntimeException {}

  private final Vertx vertx;
  private final HazelcastClusterManager manager;
  private final CompletableFuture<Void> orphaned = new CompletableFuture<>();

  private Membership(Vertx vertx, HazelcastClusterManager manager) {
    this.vertx = vertx;
    this.manager = manager;
  }

  /** Blocks until the node has joined, or has founded the cluster. */
  public static Membership join(
      NodeId node, ClusterSettings settings, int port, boolean coordinator, VertxOptions options) {
    Config config = HazelcastConfigs.of(settings, freePort(settings.host(), port), !coordinator);
    config.getMemberAttributeConfig().setAttribute(NODE_ATTRIBUTE, node.value());
    HazelcastClusterManager manager = new HazelcastClusterManager(config);
    Vertx vertx =
        Vertx.builder()
            .with(options.setEventBusOptions(busOptions(settings)))
            .withClusterManager(manager)
            .buildClustered()
            .recover(
                cause ->
                    Future.failedFuture(
                        !coordinator && isFailureToJoin(cause)
                            ? new NoCoordinatorException()
                            : cause))
            .await();
    Membership membership = new Membership(vertx, manager);
    membership.cluster().addMembershipListener(membership);
    membership.checkForCoordinators();
    return membership;
  }

  public Vertx vertx() {
    return vertx;
  }

  /** What other nodes join, as HOST:PORT. */
  public String address() {
    InetSocketAddress address = cluster().getLocalMember().getSocketAddress();
    return address.getHostString() + ":" + address.getPort();
  }

  /** Completes when no coordinator is left. The bus's subscriptions went with the last one. */
  public CompletableFuture<Void> orphaned() {
    return orphaned;
  }

  @Override
  public void memberAdded(MembershipEvent event) {}

  @Override
  public void memberRemoved(MembershipEvent event) {
    String node = event.getMember().getAttribute(NODE_ATTRIBUTE);
    if (node != null) {
      vertx.eventBus().publish(Addresses.MEMBERSHIP, new NodeLeft(new NodeId(node)), Bus.LOCAL);
    }
    checkForCoordinators();
  }

  /** Hazelcast says only that it failed to start when a peer accepts connections but is silent. */
  private static boolean isFailureToJoin(Throwable cause) {
    return cause instanceof HazelcastException || cause instanceof IllegalStateException;
  }

  private Cluster cluster() {
    return manager.getHazelcastInstance().getCluster();
  }

  private void checkForCoordinators() {
    // Subscribers may be full members too, but they carry no node id.
    if (cluster().getMembers().stream()
        .filter(member -> member.getAttribute(NODE_ATTRIBUTE) != null)
        .allMatch(Member::isLiteMember)) {
      orphaned.complete(null);
    }
  }

  /** Hazelcast reports a taken port with pages of logs, so it is tried here first. */
  private static int freePort(String host, int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(host, port));
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new StartupException(
          "Cannot listen for the cluster on " + host + ":" + port + ": " + e.getMessage());
    }
  }

  private static EventBusOptions busOptions(ClusterSettings settings) {
    EventBusOptions options =
        new EventBusOptions()
            .setHost(settings.host())
            .setPort(settings.eventBusPort())
            .setClusterPublicHost(settings.host())
            .setConnectTimeout(BUS_TIMEOUT_MILLIS)
            .setClusterPingInterval(BUS_TIMEOUT_MILLIS)
            .setClusterPingReplyInterval(BUS_TIMEOUT_MILLIS);
    TlsSettings tls = settings.tls();
    if (tls != null) {
      options
          .setSsl(true)
          .setTrustAll(false)
          .setClientAuth(ClientAuth.REQUIRED)
          .setKeyCertOptions(
              new PemKeyCertOptions()
                  .setCertPath(tls.certificate().toString())
                  .setKeyPath(tls.key().toString()))
          .setTrustOptions(new PemTrustOptions().addCertPath(String.valueOf(tls.authority())));
    }
    return options;
  }
}
