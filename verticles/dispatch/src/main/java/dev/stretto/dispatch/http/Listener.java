package dev.stretto.dispatch.http;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.settings.DispatchSettings;
import dev.stretto.model.settings.TlsSettings;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server, and how it words what it refuses. */
public final class Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

  private Listener() {}

  /** Fails with one line that says what is in the way. */
  public static Future<HttpServer> listen(Vertx vertx, DispatchSettings settings, Router router) {
    router.route().failureHandler(Listener::refuse);
    for (int status : List.of(400, 404, 405)) {
      router.errorHandler(status, context -> refuse(context.response(), status, reason(status)));
    }
    HttpServerOptions options =
        new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setHandle100ContinueAutomatically(true)
            .setMaxHeaderSize((int) settings.maxHeaderSize().bytes());
    TlsSettings tls = settings.tls();
    if (tls != null) {
      options
          .setSsl(true)
          .setUseAlpn(false)
          .setKeyCertOptions(
              new PemKeyCertOptions()
                  .setCertPath(tls.certificate().toString())
                  .setKeyPath(tls.key().toString()));
    }
    SocketAddress address =
        settings.socket() == null
            ? SocketAddress.inetSocketAddress(settings.port(), settings.host())
            : SocketAddress.domainSocketAddress(settings.socket().toString());
    return vertx
        .createHttpServer(options)
        .requestHandler(
            request -> {
              request.response().putHeader("X-Content-Type-Options", "nosniff");
              router.handle(request);
            })
        .invalidRequestHandler(request -> refuseMalformed(request, settings))
        .exceptionHandler(broken -> LOG.debug("A connection failed", broken))
        .listen(address)
        .recover(
            cause ->
                Future.failedFuture(
                    new StrettoException(
                        ErrorCode.GENERIC_USER_ERROR,
                        "Cannot listen on " + address + ": " + cause.getMessage())));
  }

  private static void refuseMalformed(HttpServerRequest request, DispatchSettings settings) {
    if (request.decoderResult().cause() instanceof TooLongHttpHeaderException) {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      refuse(
          request.response(),
          431,
          "The headers, which carry prepared statements, are larger than the limit of "
              + settings.maxHeaderSize()
              + " (http.max_header_size)");
    } else {
      HttpServerRequest.DEFAULT_INVALID_REQUEST_HANDLER.handle(request);
    }
  }

  private static void refuse(RoutingContext context) {
    Throwable failure = context.failure();
    if (failure instanceof HttpException refusal) {
      refuse(
          context.response(),
          refusal.getStatusCode(),
          Objects.requireNonNullElse(refusal.getPayload(), reason(refusal.getStatusCode())));
    } else if (failure instanceof StrettoException known) {
      refuse(context.response(), 400, known.failure().message());
    } else {
      if (context.statusCode() >= 500) {
        LOG.error("{} failed", context.request().method(), failure);
      }
      refuse(context.response(), context.statusCode(), reason(context.statusCode()));
    }
  }

  private static String reason(int status) {
    return HttpResponseStatus.valueOf(status).reasonPhrase();
  }

  private static void refuse(HttpServerResponse response, int status, String message) {
    if (response.closed() || response.ended()) {
      return;
    }
    if (response.headWritten()) {
      response.reset();
      return;
    }
    if (status == 401) {
      response.putHeader("WWW-Authenticate", "Basic realm=\"Stretto\"");
    }
    response
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8")
        .end(message + "\n");
  }
}
