package dev.stretto.dispatch;

import dev.stretto.dispatch.access.Access;
import dev.stretto.dispatch.access.PasswordFile;
import dev.stretto.dispatch.access.Passwords;
import dev.stretto.dispatch.admission.GroupConfig;
import dev.stretto.dispatch.admission.ResourceGroups;
import dev.stretto.dispatch.http.Listener;
import dev.stretto.dispatch.metrics.Totals;
import dev.stretto.dispatch.query.Encoders;
import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Services;
import dev.stretto.dispatch.query.Workers;
import dev.stretto.dispatch.status.EventStreams;
import dev.stretto.dispatch.status.QueryDesk;
import dev.stretto.dispatch.status.StatusTopics;
import dev.stretto.dispatch.status.Subscriptions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.settings.DispatchSettings;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A coordinator's front door: the HTTP endpoints, the query registry and the status topics. */
public final class DispatchVerticle extends VerticleBase {
  private static final int MAX_ENCODING_THREADS = 4;

  /** What exists once the verticle has started. */
  private record Running(HttpServer server, Queries queries, EventStreams streams) {}

  private record Setup(GroupConfig groups, @Nullable PasswordFile passwords) {}

  private final NodeId node;
  private final DispatchSettings settings;
  private final Workers workers = new Workers();
  private volatile @Nullable Running running;

  public DispatchVerticle(NodeId node, DispatchSettings settings) {
    this.node = node;
    this.settings = settings;
  }

  /** The port that clients reach, also when the settings left the choice to the system. */
  public int port() {
    return running().server().actualPort();
  }

  public URI uri() {
    String host = settings.host().contains(":") ? "[" + settings.host() + "]" : settings.host();
    return URI.create((settings.tls() == null ? "http://" : "https://") + host + ":" + port());
  }

  /** Refuses new queries, and succeeds when the others are over. May be called from any thread. */
  public Future<Void> drain() {
    Promise<Void> drained = Promise.promise();
    context.runOnContext(now -> running().queries().drain().onComplete(drained));
    return drained.future();
  }

  @Override
  public Future<?> start() {
    WorkerExecutor threads =
        vertx.createSharedWorkerExecutor(
            "stretto-dispatch-" + node,
            Math.min(MAX_ENCODING_THREADS, Runtime.getRuntime().availableProcessors()));
    return threads.executeBlocking(this::readSetup).compose(setup -> serve(setup, threads));
  }

  @Override
  public Future<?> stop() {
    running().queries().failAll();
    running().streams().endAll();
    return running().server().close();
  }

  private Future<?> serve(Setup setup, WorkerExecutor threads) {
    ResourceGroups groups =
        new ResourceGroups(
            setup.groups(),
            new VertxClock(vertx),
            new Random(),
            () -> new ResourceGroups.Cluster(workers.active().size(), workers.memoryBytes()));
    StatusTopics topics = new StatusTopics(node, context);
    Totals totals = new Totals();
    Services services =
        new Services(vertx, groups, workers, new Encoders(threads), settings.clientTimeout());
    Queries queries = new Queries(node, settings, services, topics.and(totals));
    QueryDesk desk = new QueryDesk(vertx, node, queries, threads);
    Subscriptions subscriptions = new Subscriptions(vertx.eventBus(), desk);
    EventStreams streams = new EventStreams(subscriptions);
    Access access =
        new Access(
            settings.admins(),
            setup.passwords() == null
                ? null
                : new Passwords(
                    setup.passwords(),
                    vertx.createSharedWorkerExecutor("stretto-passwords-" + node, 1)));
    Inbox inbox = new Inbox(node, this::uri, queries, workers, groups, topics, access);
    vertx.eventBus().localConsumer(Addresses.DISPATCH, inbox::receive);

    Router router =
        new Endpoints(vertx, node, settings, services, queries, threads)
            .route(access, desk, subscriptions, streams, totals);
    return Future.all(
        desk.listen(),
        subscriptions.listen(),
        Listener.listen(vertx, settings, router)
            .map(server -> running = new Running(server, queries, streams)));
  }

  private Setup readSetup() {
    if (settings.passwordFile() != null && settings.tls() == null) {
      throw new StrettoException(
          ErrorCode.GENERIC_USER_ERROR,
          "http.password_file needs http.tls: clients send passwords only over HTTPS");
    }
    return new Setup(
        settings.resourceGroups() == null
            ? GroupConfig.defaults()
            : read("resource groups", settings.resourceGroups(), GroupConfig::parse),
        settings.passwordFile() == null
            ? null
            : read(
                "passwords",
                settings.passwordFile(),
                bytes -> new PasswordFile(new String(bytes, StandardCharsets.UTF_8))));
  }

  private static <T> T read(String what, Path file, Function<byte[], T> parser) {
    try {
      return parser.apply(Files.readAllBytes(file));
    } catch (IOException | IllegalArgumentException e) {
      throw new StrettoException(
          ErrorCode.GENERIC_USER_ERROR,
          "Cannot read "
              + what
              + " from "
              + file
              + ": "
              + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()));
    }
  }

  private Running running() {
    return Objects.requireNonNull(running, "Dispatch has not started");
  }

  private record VertxClock(Vertx vertx) implements ResourceGroups.Clock {
    @Override
    public long nowMillis() {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public void after(long millis, Runnable action) {
      vertx.setTimer(millis, fired -> action.run());
    }
  }
}
