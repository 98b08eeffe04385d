package dev.stretto.dispatch.http;

import dev.stretto.model.message.Json;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;

/** Answers requests with records as JSON, encoded off the event loop. */
public record JsonResponses(WorkerExecutor threads) {
  /** The value must not change afterwards. */
  void send(RoutingContext context, Object value) {
    threads
        .executeBlocking(
            () ->
                Buffer.buffer(
                    Json.MAPPER.writeValueAsBytes(
                        value instanceof JsonObject json ? json.getMap() : value)),
            false)
        .onComplete(body -> send(context, body), context::fail);
  }

  static void send(RoutingContext context, Buffer json) {
    if (!context.response().closed()) {
      context.response().putHeader(HttpHeaders.CONTENT_TYPE, "application/json").end(json);
    }
  }
}
