package dev.stretto.dispatch.status;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.http.Connections;
import dev.stretto.model.status.QueryState;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The status topics as server-sent events. */
public final class EventStreams {
  /** Keeps proxies from closing a quiet stream, and finds clients that have vanished. */
  private static final long KEEP_ALIVE_MILLIS = 15_000;

  private final Subscriptions subscriptions;
  private final Set<HttpServerResponse> open = new HashSet<>();

  public EventStreams(Subscriptions subscriptions) {
    this.subscriptions = subscriptions;
  }

  public void mount(Router router) {
    router.get("/v1/events").handler(this::streamAll);
    router.get("/v1/query/:id/events").handler(this::streamQuery);
  }

  public void endAll() {
    List.copyOf(open).forEach(HttpServerResponse::end);
  }

  private void streamAll(RoutingContext context) {
    List<String> topics = topics(context);
    Subscriber subscriber = subscriber(context);
    for (String topic : topics) {
      Subscriptions.Subscription subscription =
          subscriptions.follow(
              topic, subscriber.caller, (event, text) -> subscriber.send(frame(text)));
      context.addEndHandler(ended -> subscription.close());
    }
    subscriber.send(": subscribed\n\n");
  }

  private void streamQuery(RoutingContext context) {
    Subscriber subscriber = subscriber(context);
    Subscriptions.Subscription subscription =
        subscriptions.followQuery(
            context.pathParam("id"),
            subscriber.caller,
            (event, text) -> {
              subscriber.send(frame(text));
              if (tellsOfEnd(event) && open.contains(context.response())) {
                context.end();
              }
            },
            context::fail);
    context.addEndHandler(ended -> subscription.close());
  }

  private static List<String> topics(RoutingContext context) {
    String asked = context.request().getParam("topics");
    if (asked == null) {
      return Subscriptions.FIXED_TOPICS;
    }
    return Stream.of(asked.split(","))
        .distinct()
        .map(
            name ->
                Subscriptions.FIXED_TOPICS.stream()
                    .filter(topic -> topic.endsWith("." + name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new HttpException(
                                400,
                                "topics takes queries, stages, tasks and nodes, not '"
                                    + name
                                    + "'")))
        .toList();
  }

  private static boolean tellsOfEnd(JsonObject event) {
    return Set.of("query", "snapshot").contains(event.getString("type"))
        && QueryState.valueOf(event.getJsonObject("status").getString("state")).isDone();
  }

  private static String frame(String json) {
    return "data: " + json + "\n\n";
  }

  private Subscriber subscriber(RoutingContext context) {
    HttpServerResponse response = context.response();
    Subscriber subscriber =
        new Subscriber(
            Caller.of(context),
            new Subscriber.Channel() {
              @Override
              public Future<Void> send(String text) {
                if (response.ended() || response.closed()) {
                  return Future.succeededFuture();
                }
                if (open.add(response)) {
                  response
                      .setChunked(true)
                      .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                      .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
                }
                return response.write(text);
              }

              @Override
              public void cut() {
                Connections.cut(context.request().connection());
              }
            });
    long keepAlive =
        context.vertx().setPeriodic(KEEP_ALIVE_MILLIS, tick -> subscriber.send(":\n\n"));
    context.addEndHandler(
        ended -> {
          context.vertx().cancelTimer(keepAlive);
          open.remove(response);
        });
    return subscriber;
  }
}
