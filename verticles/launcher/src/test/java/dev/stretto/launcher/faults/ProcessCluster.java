package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.NodeProcess;
import dev.stretto.launcher.client.StrettoClient;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Nodes on default settings, each a JVM. Closing it kills them all. */
final class ProcessCluster implements AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  record Coordinator(NodeProcess process, String id, URI uri, Observer observer) {
    StrettoClient client() {
      return observer.client();
    }

    void drain(Worker worker) throws IOException, InterruptedException {
      HttpRequest request =
          HttpRequest.newBuilder(uri.resolve("/v1/info/state?node=" + worker.id()))
              .PUT(HttpRequest.BodyPublishers.ofString("\"SHUTTING_DOWN\""))
              .build();
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    }
  }

  record Worker(NodeProcess process, String id, int clusterPort) {
    /** Waits for the process to start a node, which a worker does again after it was dropped. */
    static Worker started(NodeProcess process) throws InterruptedException {
      NodeProcess.Started started = process.awaitStarted();
      return new Worker(
          process, started.id(), URI.create("//" + started.clusterAddress()).getPort());
    }

    /** The node that this one's process now runs, which must be among those that serve. */
    Worker current(List<String> serving) throws InterruptedException {
      return serving.contains(id) ? this : started(process).current(serving);
    }
  }

  private final Path scratch;
  private final Vertx vertx = Vertx.vertx();
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private final List<NodeProcess> processes = new ArrayList<>();
  private final List<String> addresses = new ArrayList<>();

  /**
   * @param scratch the nodes' temporary folder, since killed ones leave files behind
   */
  ProcessCluster(Path scratch) {
    this.scratch = scratch;
  }

  Coordinator startCoordinator(String... flags) throws IOException, InterruptedException {
    NodeProcess process = launch(List.of("coordinator", "--port=0", "--cluster-port=0"), flags);
    NodeProcess.Started started = process.awaitStarted();
    URI uri = Objects.requireNonNull(started.uri());
    String address = Objects.requireNonNull(started.clusterAddress());
    addresses.add(address);
    return new Coordinator(process, started.id(), uri, new Observer(vertx, uri));
  }

  NodeProcess launchWorker(String... flags) throws IOException {
    return launch(List.of("worker", "--memory=1GB", "--slots=2"), flags);
  }

  List<Worker> startWorkers(int count) throws IOException, InterruptedException {
    List<NodeProcess> launched = new ArrayList<>();
    while (launched.size() < count) {
      launched.add(launchWorker());
    }
    List<Worker> workers = new ArrayList<>();
    for (NodeProcess process : launched) {
      workers.add(Worker.started(process));
    }
    return workers;
  }

  <T> CompletableFuture<T> inBackground(Supplier<T> client) {
    return CompletableFuture.supplyAsync(client, clients)
        .orTimeout(Observer.PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void close() throws IOException {
    processes.forEach(NodeProcess::close);
    clients.shutdownNow();
    vertx.close().await();
    saveLogs();
  }

  void saveLogs() throws IOException {
    Path logs = Files.createDirectories(Path.of("target", "node-logs"));
    for (NodeProcess process : processes) {
      Files.write(logs.resolve(process.pid() + ".log"), process.log());
    }
  }

  private NodeProcess launch(List<String> command, String... flags) throws IOException {
    List<String> arguments = new ArrayList<>(command);
    addresses.forEach(address -> arguments.add("--join=" + address));
    arguments.addAll(List.of(flags));
    NodeProcess process =
        new NodeProcess(List.of("-Xmx256m", "-Djava.io.tmpdir=" + scratch), arguments);
    processes.add(process);
    return process;
  }
}
