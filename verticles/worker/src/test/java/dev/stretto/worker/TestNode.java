package dev.stretto.worker;

import dev.stretto.catalog.Catalogs;
import dev.stretto.engine.instance.Engine;
import dev.stretto.exchange.Exchange;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.settings.ByteSize;
import dev.stretto.model.settings.WorkerSettings;
import dev.stretto.model.task.OutputLocation;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A worker with its own engine and exchange, on a bus that it shares with others. */
record TestNode(
    NodeId id, Engine engine, Exchange exchange, WorkerVerticle worker, Catalogs catalogs) {
  static final long ENGINE_BYTES = 96 << 20;

  static TestNode start(
      Vertx vertx, Path spill, Exchange.Limits limits, Duration coordinatorTimeout) {
    NodeId id = NodeId.random();
    WorkerSettings settings =
        new WorkerSettings(
            1, ByteSize.of("1GB"), null, spill, ByteSize.of("1GB"), 4, coordinatorTimeout, null);
    Engine engine = new Engine(ENGINE_BYTES, spill);
    Exchange exchange = new Exchange(vertx, id, limits, null);
    exchange.listen("127.0.0.1", 0).await();
    Catalogs catalogs = new Catalogs(List.of());
    WorkerVerticle worker = new WorkerVerticle(id, settings, engine, exchange, catalogs);
    vertx.deployVerticle(worker).await();
    return new TestNode(id, engine, exchange, worker, catalogs);
  }

  OutputLocation locate(AttemptId attempt) {
    return new OutputLocation(attempt, id, exchange.uri());
  }
}
