package dev.stretto.dispatch;

import dev.stretto.dispatch.access.Access;
import dev.stretto.dispatch.access.BrowserGuard;
import dev.stretto.dispatch.http.JsonResponses;
import dev.stretto.dispatch.http.NodeEndpoints;
import dev.stretto.dispatch.http.QueryEndpoints;
import dev.stretto.dispatch.http.StaticFiles;
import dev.stretto.dispatch.metrics.MetricsEndpoint;
import dev.stretto.dispatch.metrics.Totals;
import dev.stretto.dispatch.protocol.StatementEndpoint;
import dev.stretto.dispatch.protocol.StreamEndpoint;
import dev.stretto.dispatch.protocol.Submitter;
import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Services;
import dev.stretto.dispatch.status.Bridge;
import dev.stretto.dispatch.status.EventStreams;
import dev.stretto.dispatch.status.QueryDesk;
import dev.stretto.dispatch.status.Subscriptions;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.settings.DispatchSettings;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.CorsHandler;
import java.util.Set;

/** Every route, behind the checks that it needs. */
record Endpoints(
    Vertx vertx,
    NodeId node,
    DispatchSettings settings,
    Services services,
    Queries queries,
    WorkerExecutor threads) {

  Router route(
      Access access,
      QueryDesk desk,
      Subscriptions subscriptions,
      EventStreams streams,
      Totals totals) {
    JsonResponses json = new JsonResponses(threads);
    NodeEndpoints nodes = new NodeEndpoints(node, queries, services.workers(), json);
    Submitter submitter = new Submitter(queries, settings);
    Router router = Router.router(vertx);
    router.route().handler(new BrowserGuard(settings)::check);
    if (!settings.allowedOrigins().isEmpty()) {
      // The guard has let only allowed origins this far.

      router
          .route("/v1/*")
          .handler(
              CorsHandler.create()
                  .allowCredentials(true)
                  .addOriginWithRegex(".*")
                  .allowedMethods(
                      Set.of(HttpMethod.GET, HttpMethod.POST, HttpMethod.PUT, HttpMethod.DELETE)));
    }
    nodes.mountPublic(router);
    router.route().handler(access::identify);
    new StatementEndpoint(submitter).mount(router);
    new StreamEndpoint(submitter).mount(router);
    new QueryEndpoints(queries, desk, services.groups(), json).mount(router);
    nodes.mount(router);
    streams.mount(router);
    Bridge.mount(router, vertx, subscriptions);
    new MetricsEndpoint(vertx, queries, services.workers(), totals, threads).mount(router);
    new StaticFiles(threads).mount(router);
    return router;
  }
}
