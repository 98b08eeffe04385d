package dev.stretto.launcher.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.StrettoClient;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A client of one coordinator that also hears its status events. */
final class Observer {
  static final int PATIENCE_SECONDS = 180;

  private record Wish(Predicate<JsonNode> test, CompletableFuture<JsonNode> event) {}

  private final StrettoClient client;
  private final List<Wish> wishes = new CopyOnWriteArrayList<>();

  /** Returns once events arrive, so that none that a test then causes is missed. */
  Observer(Vertx vertx, URI coordinator) {
    client = StrettoClient.of(vertx, coordinator, null);
    CompletableFuture<JsonNode> heard = next(event -> true);
    Thread listener = new Thread(this::listen, "status-events");
    listener.setDaemon(true);
    listener.start();
    while (!heard.isDone()) {
      client.query("SELECT 1", TestCluster.session());
    }
    heard.join();
  }

  StrettoClient client() {
    return client;
  }

  /** The next event that passes the test. Cancel it to stop looking. */
  CompletableFuture<JsonNode> next(Predicate<JsonNode> test) {
    Wish wish =
        new Wish(
            test, new CompletableFuture<JsonNode>().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS));
    wishes.add(wish);
    wish.event().whenComplete((event, failure) -> wishes.remove(wish));
    return wish.event();
  }

  static boolean isLiveTask(JsonNode event) {
    return event.path("type").asText().equals("task") && event.at("/status/endedAt").asLong() == 0;
  }

  static boolean isLiveTaskOn(String node, JsonNode event) {
    return isLiveTask(event) && event.at("/status/node").asText().equals(node);
  }

  static boolean isGone(String node, JsonNode event) {
    return event.path("type").asText().equals("node")
        && event.at("/status/id").asText().equals(node)
        && event.at("/status/state").asText().equals("GONE");
  }

  JsonNode get(String path) {
    return client.get(path, TestCluster.session());
  }

  /** Every attempt of the query's tasks. */
  List<JsonNode> attempts(String queryId) {
    return get("/v1/query/" + queryId)
        .path("stages")
        .valueStream()
        .flatMap(stage -> stage.path("tasks").valueStream())
        .toList();
  }

  List<JsonNode> workers() {
    return get("/v1/node").valueStream().toList();
  }

  List<String> workerIds() {
    return workers().stream().map(worker -> worker.path("id").asText()).toList();
  }

  static boolean isBusy(JsonNode worker) {
    return worker.path("runningTasks").asInt() > 0;
  }

  /** Runs the query, and does something with its id as soon as it has a task. */
  void runAndThen(String sql, ClientSession session, Consumer<String> action) {
    AtomicBoolean asked = new AtomicBoolean();
    client.stream(
        sql,
        session,
        page -> {
          if (!asked.getAndSet(true)) {
            next(event -> isLiveTask(event) && event.path("queryId").asText().equals(page.id()))
                .thenRunAsync(() -> action.accept(page.id()));
          }
        });
  }

  void awaitWorkers(int count) {
    awaitWorkers(workers -> workers.size() == count);
  }

  /** Waits until no worker has a task or keeps output. */
  void awaitIdle() {
    List<String> loads = List.of("runningTasks", "waitingTasks", "bufferedBytes", "spilledBytes");
    awaitWorkers(
        workers ->
            workers.stream()
                .allMatch(
                    worker -> loads.stream().allMatch(load -> worker.get(load).asLong() == 0)));
  }

  /** Looks again at each node event, and each second since a change of load publishes none. */
  void awaitWorkers(Predicate<List<JsonNode>> test) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      CompletableFuture<JsonNode> change =
          next(event -> event.path("type").asText().equals("node"));
      List<JsonNode> workers = workers();
      if (test.test(workers)) {
        change.cancel(false);
        return;
      }
      if (System.nanoTime() > deadline) {
        throw new AssertionError("The workers are still " + workers);
      }
      change.completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
    }
  }

  private void listen() {
    try {
      client.follow(
          "/v1/events?topics=queries,tasks,nodes",
          TestCluster.session(),
          event -> {
            wishes.stream()
                .filter(wish -> wish.test().test(event))
                .forEach(wish -> wish.event().complete(event));
            return true;
          });
    } catch (StrettoClient.ServerException coordinatorGone) {
      wishes.forEach(wish -> wish.event().completeExceptionally(coordinatorGone));
    }
  }
}
