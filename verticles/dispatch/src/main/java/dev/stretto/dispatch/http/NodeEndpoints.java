package dev.stretto.dispatch.http;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.query.Durations;
import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Workers;
import dev.stretto.dispatch.result.JsonBytes;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.ClusterEvent.DrainRequested;
import dev.stretto.model.settings.ByteSize;
import dev.stretto.model.status.Version;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.Set;

/** Tells of this coordinator and its workers, and drains either. */
public final class NodeEndpoints {
  private static final String SHUTTING_DOWN = "SHUTTING_DOWN";
  private static final DeliveryOptions TO_WORKER = new DeliveryOptions().setSendTimeout(10_000);

  private final NodeId node;
  private final Queries queries;
  private final Workers workers;
  private final JsonResponses json;
  private final long startedAt = System.currentTimeMillis();

  public NodeEndpoints(NodeId node, Queries queries, Workers workers, JsonResponses json) {
    this.node = node;
    this.queries = queries;
    this.workers = workers;
    this.json = json;
  }

  /** Load balancers and drivers ask these with no credentials. */
  public void mountPublic(Router router) {
    router.get("/v1/info").handler(this::info);
    router
        .get("/v1/info/state")
        .handler(context -> JsonResponses.send(context, Buffer.buffer('"' + state() + '"')));
  }

  public void mount(Router router) {
    router.get("/v1/node").handler(context -> json.send(context, workers.active()));
    router
        .put("/v1/info/state")
        .handler(
            context ->
                RequestText.read(context.request(), new ByteSize(1024))
                    .compose(body -> drain(context, body))
                    .onComplete(asked -> context.end(), context::fail));
  }

  private void info(RoutingContext context) {
    JsonResponses.send(
        context,
        Buffer.buffer(
            JsonBytes.of(
                info -> {
                  info.writeStartObject();
                  info.writeStringField("nodeId", node.value());
                  info.writeObjectFieldStart("nodeVersion");
                  info.writeStringField("version", Version.CURRENT);
                  info.writeEndObject();
                  info.writeStringField("environment", "stretto");
                  info.writeBooleanField("coordinator", true);
                  info.writeBooleanField("starting", workers.active().isEmpty());
                  info.writeStringField("state", state());
                  info.writeStringField(
                      "uptime", Durations.text(System.currentTimeMillis() - startedAt));
                  info.writeEndObject();
                })));
  }

  private String state() {
    return queries.isDraining() ? SHUTTING_DOWN : "ACTIVE";
  }

  private Future<?> drain(RoutingContext context, String body) {
    if (!Caller.of(context).admin()) {
      throw new HttpException(403, "Only an admin may drain a node");
    }
    if (!Set.of(SHUTTING_DOWN, "DRAINING").contains(body.strip().replace("\"", ""))) {
      throw new HttpException(
          400, "The only state that a node can be put in is \"" + SHUTTING_DOWN + "\"");
    }
    NodeId target = new NodeId(context.request().getParam("node", node.value()));
    EventBus bus = context.vertx().eventBus();
    if (target.equals(node)) {
      bus.publish(Addresses.MEMBERSHIP, new DrainRequested(), Bus.LOCAL);
      return Future.succeededFuture();
    }
    if (workers.all().stream().noneMatch(worker -> worker.id().equals(target))) {
      throw new HttpException(404, "No worker has that id");
    }
    return bus.request(Addresses.worker(target), new DrainRequested(), TO_WORKER)
        .recover(
            silence ->
                Future.failedFuture(
                    new HttpException(503, "Worker " + target + " did not answer")));
  }
}
