package dev.stretto.exchange;

import dev.stretto.exchange.buffer.OutputStore;
import dev.stretto.exchange.http.ExchangeClient;
import dev.stretto.exchange.http.ExchangeServer;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.settings.ByteSize;
import dev.stretto.model.settings.NodeMemory;
import dev.stretto.model.settings.TlsSettings;
import dev.stretto.model.settings.WorkerSettings;
import dev.stretto.model.task.OutputLocation;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A process's end of the data plane: its output buffers, the server that other nodes read them
 * from, and the client that reads theirs. Make it outside any verticle, so that bulk data has a
 * context of its own.
 */
public final class Exchange {
  /**
   * @param memoryBytes how much output the node keeps in memory before it spills
   */
  public record Limits(long memoryBytes, long querySpillBytes) {
    public static Limits of(WorkerSettings settings) {
      long share = NodeMemory.of(settings.memory()).bufferBytes();
      ByteSize asked = settings.bufferMemory();
      return new Limits(
          asked == null ? share : Math.min(share, asked.bytes()),
          settings.maxSpillPerQuery().bytes());
    }
  }

  private final Context context;
  private final NodeId node;
  private final @Nullable TlsSettings tls;
  private final OutputStore outputs;
  private final ExchangeClient client;
  private volatile Supplier<Path> spillFolder =
      () -> {
        throw new IllegalStateException("The exchange has no spill folder");
      };
  private volatile @Nullable HttpServer server;
  private volatile String uri;

  public Exchange(Vertx vertx, NodeId node, Limits limits, @Nullable TlsSettings tls) {
    this.node = node;
    this.tls = tls;
    context = vertx.getOrCreateContext();
    client = new ExchangeClient(context, tls);
    outputs =
        new OutputStore(
            limits.memoryBytes(),
            limits.querySpillBytes(),
            () -> spillFolder.get(),
            this::runBlocking);
    uri = "local://" + node;
  }

  private void runBlocking(Runnable work) {
    context.executeBlocking(Executors.callable(work), false);
  }

  /** Called by the worker before it runs a task. The supplier may block. */
  public void spillTo(Supplier<Path> folder) {
    spillFolder = folder;
  }

  /** Lets other nodes read this one's output. Port 0 picks a free one. */
  public Future<Void> listen(String host, int port) {
    Promise<HttpServer> listening = Promise.promise();
    context.runOnContext(
        now ->
            Future.succeededFuture(host)
                .compose(on -> ExchangeServer.listen(context.owner(), node, outputs, on, port, tls))
                .onComplete(listening));
    String name = host.contains(":") ? "[" + host + "]" : host;
    return listening
        .future()
        .map(
            started -> {
              server = started;
              uri = (tls == null ? "http://" : "https://") + name + ":" + started.actualPort();
              return null;
            });
  }

  /** What an {@link OutputLocation} on this node holds. */
  public String uri() {
    return uri;
  }

  public OutputStore outputs() {
    return outputs;
  }

  /** Does not block. Output of this node is read without a socket. */
  public PageReader read(OutputLocation location, List<Integer> buckets) {
    return location.node().equals(node)
        ? outputs.read(location.attempt(), buckets)
        : client.read(location, buckets);
  }

  public Future<Void> close() {
    outputs.queries().forEach(outputs::release);
    client.close();
    HttpServer listening = server;
    return listening == null ? Future.succeededFuture() : listening.close();
  }
}
