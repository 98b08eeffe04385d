package dev.stretto.exchange.http;

import dev.stretto.exchange.buffer.OutputStore;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Json;
import dev.stretto.model.settings.TlsSettings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Serves this node's output buffers to other nodes. */
public final class ExchangeServer {
  private static final int MAX_REQUEST_BYTES = 1 << 20;

  private final Vertx vertx;
  private final NodeId node;
  private final OutputStore store;

  private ExchangeServer(Vertx vertx, NodeId node, OutputStore store) {
    this.vertx = vertx;
    this.node = node;
    this.store = store;
  }

  public static Future<HttpServer> listen(
      Vertx vertx,
      NodeId node,
      OutputStore store,
      String host,
      int port,
      @Nullable TlsSettings tls) {
    HttpServerOptions options = new HttpServerOptions().setHttp2ClearTextEnabled(false);
    if (tls != null) {
      Wire.secure(options.setClientAuth(ClientAuth.REQUIRED), tls);
    }
    return vertx
        .createHttpServer(options)
        .requestHandler(new ExchangeServer(vertx, node, store)::handle)
        .listen(port, host);
  }

  private void handle(HttpServerRequest request) {
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    if (request.method() != HttpMethod.POST || !Wire.PATH.equals(request.path())) {
      refuse(request, 404);
    } else if (request.headers().contains(HttpHeaders.ORIGIN)) {
      // Browsers put it on every POST, so no web page can read a query's rows from here.
      refuse(request, 403);
    } else if (length == null || Long.parseLong(length) > MAX_REQUEST_BYTES) {
      refuse(request, 413);
    } else {
      request.body().onSuccess(body -> serve(request, body));
    }
  }

  private void serve(HttpServerRequest request, Buffer body) {
    Wire.Request wanted;
    try {
      wanted = Json.MAPPER.readValue(body.getBytes(), Wire.Request.class);
    } catch (IOException e) {
      refuse(request, 400);
      return;
    }
    if (wanted == null || wanted.attempt() == null || wanted.buckets() == null) {
      refuse(request, 400);
    } else if (!node.equals(wanted.node()) || store.isReleased(wanted.attempt())) {
      refuse(request, 410);
    } else {
      new PageSender(vertx, request, store.read(wanted.attempt(), wanted.buckets())).start();
    }
  }

  private static void refuse(HttpServerRequest request, int status) {
    request.response().setStatusCode(status).end().onComplete(sent -> request.connection().close());
  }
}
