package dev.stretto.launcher;

import dev.stretto.catalog.Catalogs;
import dev.stretto.dispatch.DispatchVerticle;
import dev.stretto.engine.instance.Engine;
import dev.stretto.exchange.Exchange;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.client.StrettoClient;
import dev.stretto.launcher.cluster.Membership;
import dev.stretto.launcher.config.ClusterSettings;
import dev.stretto.launcher.config.Exposure;
import dev.stretto.launcher.config.Prerequisites;
import dev.stretto.launcher.config.Settings;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.ClusterEvent.DrainRequested;
import dev.stretto.model.settings.NodeMemory;
import dev.stretto.model.settings.WorkerSettings;
import dev.stretto.planner.PlannerVerticle;
import dev.stretto.scheduler.SchedulerService;
import dev.stretto.worker.WorkerVerticle;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node, running in this process. Its methods block, so call them from threads that are not
 * Vert.x's.
 */
public final class Stretto implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Stretto.class);
  private static final int COORDINATOR_PORT = 5701;
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(15);

  /** Cores are for tasks, and verticles that share a loop pass messages with no thread to wake. */
  private static final int EVENT_LOOPS =
      Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

  private final NodeId id = NodeId.random();
  private final Settings settings;
  private final Catalogs catalogs;
  private final Vertx vertx;
  private final @Nullable Membership membership;
  private final @Nullable Engine engine;
  private final CompletableFuture<Void> drainRequested = new CompletableFuture<>();
  private @Nullable DispatchVerticle dispatch;
  private @Nullable WorkerVerticle worker;
  private @Nullable StrettoClient client;

  private Stretto(Role role, Settings settings) {
    Prerequisites.checkJava();
    this.settings = settings;
    catalogs = new Catalogs(role.coordinates() ? settings.catalogConfigs() : List.of());
    ClusterSettings cluster = settings.cluster();
    boolean clustered = role != Role.SERVER || cluster.port() != null || !cluster.join().isEmpty();
    if (role.coordinates()) {
      Exposure.checkHttp(settings);
    }
    if (clustered) {
      Exposure.checkCluster(settings);
    }
    engine = role.runsTasks() ? openEngine(settings.worker(), catalogs) : null;
    VertxOptions options =
        new VertxOptions()
            .setEventLoopPoolSize(EVENT_LOOPS)
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false));
    int port =
        Objects.requireNonNullElse(cluster.port(), role == Role.COORDINATOR ? COORDINATOR_PORT : 0);
    try {
      membership =
          clustered ? Membership.join(id, cluster, port, role.coordinates(), options) : null;
    } catch (RuntimeException e) {
      closeEngine();
      throw e;
    }
    vertx = membership == null ? Vertx.vertx(options) : membership.vertx();
  }

  /** Starts a node with every role. */
  public static Stretto start(Settings settings) {
    return start(Role.SERVER, settings);
  }

  public static Stretto start(Role role, Settings settings) {
    Stretto node = new Stretto(role, settings);
    boolean started = false;
    try {
      node.deploy(role);
      started = true;
      return node;
    } finally {
      if (!started) {
        node.close();
      }
    }
  }

  public NodeId id() {
    return id;
  }

  Catalogs catalogs() {
    return catalogs;
  }

  public Vertx vertx() {
    return vertx;
  }

  /** Where clients reach a node that coordinates. */
  public URI uri() {
    return Objects.requireNonNull(dispatch, "a worker serves no clients").uri();
  }

  /** What other nodes join, as HOST:PORT, if this one is clustered. */
  public Optional<String> clusterAddress() {
    return Optional.ofNullable(membership).map(Membership::address);
  }

  public synchronized StrettoClient client() {
    if (client == null) {
      Path socket = settings.http().socket();
      client =
          socket == null
              ? StrettoClient.of(vertx, uri(), null)
              : StrettoClient.overSocket(vertx, socket);
    }
    return client;
  }

  public Result query(String sql) {
    return client().query(sql, new ClientSession());
  }

  /** Completes when an operator has asked, over HTTP, for this node to stop. */
  public CompletableFuture<Void> drainRequested() {
    return drainRequested;
  }

  /** Completes when a worker has lost its last coordinator. */
  public CompletableFuture<Void> orphaned() {
    return membership == null ? new CompletableFuture<>() : membership.orphaned();
  }

  /** Takes no new work, and waits until what it has is done or the drain timeout has passed. */
  public void drain() {
    Future<Void> queriesEnded = dispatch == null ? Future.succeededFuture() : dispatch.drain();
    Future<Void> tasksEnded =
        queriesEnded.compose(done -> worker == null ? Future.succeededFuture() : worker.drain());
    awaitOrWarn(tasksEnded, settings.drainTimeout(), "Work was still running");
  }

  @Override
  public void close() {
    awaitOrWarn(vertx.close(), CLOSE_TIMEOUT, "The node had not closed");
    closeEngine();
  }

  private void deploy(Role role) {
    Bus.install(vertx.eventBus());
    vertx
        .eventBus()
        .localConsumer(
            Addresses.MEMBERSHIP,
            message -> {
              if (message.body() instanceof DrainRequested) {
                drainRequested.complete(null);
              }
            });
    Exchange exchange =
        new Exchange(vertx, id, Exchange.Limits.of(settings.worker()), settings.cluster().tls());
    if (role.coordinates()) {
      vertx.deployVerticle(new PlannerVerticle(catalogs, settings.planner())).await();
      // Dispatch hears of workers only from the scheduler, so it must be listening first.
      dispatch = new DispatchVerticle(id, settings.http());
      vertx.deployVerticle(dispatch).await();
      vertx
          .deployVerticle(new SchedulerService(id, settings.scheduler(), catalogs, exchange))
          .await();
    }
    if (engine != null) {
      if (membership != null) {
        exchange.listen(settings.cluster().host(), settings.cluster().exchangePort()).await();
      }
      worker = new WorkerVerticle(id, settings.worker(), engine, exchange, catalogs);
      vertx.deployVerticle(worker).await();
    }
  }

  private static Engine openEngine(WorkerSettings settings, Catalogs catalogs) {
    Prerequisites.checkSpillDirectory(settings.spillDirectory());
    Engine engine =
        new Engine(NodeMemory.of(settings.memory()).engineBytes(), settings.spillDirectory());
    engine.admit(catalogs.folders());
    engine.warmUp();
    return engine;
  }

  private void closeEngine() {
    if (engine != null) {
      engine.close();
    }
  }

  private static void awaitOrWarn(Future<Void> done, Duration limit, String warning) {
    try {
      done.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      LOG.warn("{} after {} s", warning, limit.toSeconds());
    }
  }
}
