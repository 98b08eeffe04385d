package dev.stretto.dispatch.http;

import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.MimeMapping;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Serves the console and the OpenAPI file from the class path. */
public record StaticFiles(WorkerExecutor threads) {
  private static final String OWN = "/dev/stretto/dispatch/";
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "preact.js", "/META-INF/resources/_static/htm/3.1.1/preact/standalone.module.js",
          "d3.js", "/META-INF/resources/webjars/d3/7.9.0/dist/d3.min.js");
  private static final String NOTHING_FROM_OUTSIDE =
      "default-src 'self'; img-src data:; frame-ancestors 'none'";

  public void mount(Router router) {
    router
        .get("/openapi.yaml")
        .handler(context -> send(context, OWN + "openapi.yaml", "application/yaml"));
    router.getWithRegex("/(ui)?").handler(context -> context.redirect("/ui/"));
    router.get("/ui/").handler(context -> sendConsoleFile(context, "index.html"));
    router
        .getWithRegex("/ui/(?<name>[a-z0-9-]+\\.(?:js|css))")
        .handler(context -> sendConsoleFile(context, context.pathParam("name")));
  }

  private void sendConsoleFile(RoutingContext context, String name) {
    context.response().putHeader("Content-Security-Policy", NOTHING_FROM_OUTSIDE);
    send(
        context,
        LIBRARIES.getOrDefault(name, OWN + "ui/" + name),
        MimeMapping.mimeTypeForFilename(name));
  }

  private void send(RoutingContext context, String resource, String type) {
    threads
        .executeBlocking(() -> read(resource), false)
        .onComplete(
            content ->
                context
                    .response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, type + "; charset=utf-8")
                    .end(content),
            context::fail);
  }

  private static Buffer read(String resource) throws IOException {
    try (InputStream file = StaticFiles.class.getResourceAsStream(resource)) {
      if (file == null) {
        throw new HttpException(404);
      }
      return Buffer.buffer(file.readAllBytes());
    }
  }
}
