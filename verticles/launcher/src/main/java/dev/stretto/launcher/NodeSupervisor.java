package dev.stretto.launcher;

import dev.stretto.launcher.cluster.Membership;
import dev.stretto.launcher.config.Exposure;
import dev.stretto.launcher.config.Settings;
import dev.stretto.launcher.config.StartupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node running until it is told to stop. A worker joins again whenever it loses its last
 * coordinator.
 */
public final class NodeSupervisor {
  private static final Logger LOG = LoggerFactory.getLogger(NodeSupervisor.class);
  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final long MAX_BACKOFF_MILLIS = 2_000;
  private static final Pattern ADDRESS = Pattern.compile("(.+):(\\d{1,5})");

  private final Role role;
  private final Settings settings;
  private final List<InetSocketAddress> coordinators;
  private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  public NodeSupervisor(Role role, Settings settings) {
    this.role = role;
    this.settings = settings;
    this.coordinators = settings.cluster().join().stream().map(NodeSupervisor::parse).toList();
    if (role == Role.WORKER && coordinators.isEmpty()) {
      throw new StartupException(
          "A worker needs --join HOST:PORT, the cluster address of a coordinator");
    }
  }

  /** Returns once the node has drained and closed. */
  public void run() {
    try {
      if (role == Role.WORKER) {
        Exposure.checkCluster(settings);
        serveAsWorker();
      } else {
        serve();
      }
    } finally {
      stopped.complete(null);
    }
  }

  /** Drains the node, and waits until it has closed. */
  public void stop() {
    stopRequested.complete(null);
    stopped.join();
  }

  private void serveAsWorker() {
    String peers = String.join(", ", settings.cluster().join());
    long backoff = FIRST_BACKOFF_MILLIS;
    while (!stopRequested.isDone()) {
      if (coordinators.stream().anyMatch(NodeSupervisor::isListening) && serveUntilOrphaned()) {
        backoff = FIRST_BACKOFF_MILLIS;
      } else if (backoff == FIRST_BACKOFF_MILLIS) {
        LOG.info(
            "No coordinator of cluster '{}' at {} yet; trying until there is one",
            settings.cluster().name(),
            peers);
        backoff *= 2;
      } else {
        backoff = Math.min(2 * backoff, MAX_BACKOFF_MILLIS);
      }
      stopRequested.copy().completeOnTimeout(null, backoff, TimeUnit.MILLISECONDS).join();
    }
  }

  /** Returns whether the worker got in. */
  private boolean serveUntilOrphaned() {
    try {
      serve();
      return true;
    } catch (Membership.NoCoordinatorException e) {
      return false;
    }
  }

  private void serve() {
    try (Stretto node = Stretto.start(role, settings)) {
      LOG.info(
          "Started {} {}{}{}",
          role.name().toLowerCase(Locale.ROOT),
          node.id(),
          role.coordinates()
              ? " at " + Objects.requireNonNullElseGet(settings.http().socket(), node::uri)
              : "",
          node.clusterAddress().map(address -> ", cluster address " + address).orElse(""));
      node.drainRequested().thenRun(() -> stopRequested.complete(null));
      CompletableFuture.anyOf(stopRequested, node.orphaned()).join();
      if (stopRequested.isDone()) {
        LOG.info("Draining");
        node.drain();
      } else {
        LOG.warn("Lost the last coordinator; dropping all tasks to join again");
      }
    }
  }

  private static InetSocketAddress parse(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw new StartupException("Cannot join '" + address + "': expected HOST:PORT");
    }
    return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  private static boolean isListening(InetSocketAddress address) {
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(address.getHostString(), address.getPort()),
          (int) MAX_BACKOFF_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
