package dev.stretto.dispatch.status;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.http.Connections;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Addresses;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.sockjs.SockJSHandler;
import io.vertx.ext.web.handler.sockjs.SockJSHandlerOptions;
import io.vertx.ext.web.handler.sockjs.SockJSSocket;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The status topics for Vert.x's event-bus clients, over SockJS. It speaks the bridge's frames
 * itself, since the stock bridge has no bound on what a slow client makes it buffer. Nothing that a
 * client sends reaches the bus.
 */
public final class Bridge {
  private static final String QUERY_TOPIC = Addresses.statusOf(new QueryId(""));
  private static final int MAX_TOPICS = 200;
  private static final int MAX_REQUEST_BYTES = 64 * 1024;

  private final Subscriptions subscriptions;
  private final Subscriber subscriber;
  private final Map<String, Subscriptions.Subscription> topics = new HashMap<>();

  private Bridge(Subscriptions subscriptions, SockJSSocket socket) {
    this.subscriptions = subscriptions;
    RoutingContext opening = socket.routingContext();
    this.subscriber =
        new Subscriber(
            Caller.of(opening),
            new Subscriber.Channel() {
              @Override
              public Future<Void> send(String text) {
                return socket.write(text);
              }

              @Override
              public void cut() {
                closeTopics();
                socket.close();
                Connections.cut(opening.request().connection());
              }
            });
  }

  public static void mount(Router router, Vertx vertx, Subscriptions subscriptions) {
    // These transports answer with pages and scripts, made for other sites to embed.
    SockJSHandlerOptions options =
        new SockJSHandlerOptions().addDisabledTransport("JSON_P").addDisabledTransport("HTML_FILE");
    router.route("/eventbus/iframe*").handler(context -> context.fail(404));
    router.post("/eventbus/*").handler(BodyHandler.create(false).setBodyLimit(MAX_REQUEST_BYTES));
    router
        .route("/eventbus/*")
        .subRouter(
            SockJSHandler.create(vertx, options)
                .socketHandler(
                    socket -> {
                      Bridge bridge = new Bridge(subscriptions, socket);
                      socket
                          .handler(bridge::receive)
                          .exceptionHandler(broken -> bridge.closeTopics())
                          .endHandler(ended -> bridge.closeTopics());
                    }));
  }

  private void receive(Buffer bytes) {
    JsonObject frame;
    try {
      frame = new JsonObject(bytes);
    } catch (DecodeException e) {
      refuse("invalid_json");
      return;
    }
    String address = String.valueOf(frame.getValue("address"));
    switch (String.valueOf(frame.getValue("type"))) {
      case "ping" -> {}
      case "register" -> register(address);
      case "unregister" ->
          Optional.ofNullable(topics.remove(address)).ifPresent(Subscriptions.Subscription::close);
      default -> refuse("access_denied");
    }
  }

  private void register(String address) {
    if (topics.containsKey(address)) {
      return;
    }
    String start = "{\"type\":\"rec\",\"address\":" + Json.encode(address) + ",\"body\":";
    Subscriptions.Reader reader = (event, text) -> subscriber.send(start + text + "}");
    if (topics.size() >= MAX_TOPICS) {
      refuse("max_handlers_reached");
    } else if (Subscriptions.FIXED_TOPICS.contains(address)) {
      topics.put(address, subscriptions.follow(address, subscriber.caller, reader));
    } else if (address.startsWith(QUERY_TOPIC)) {
      topics.put(
          address,
          subscriptions.followQuery(
              address.substring(QUERY_TOPIC.length()),
              subscriber.caller,
              reader,
              refusal -> refuse("access_denied")));
    } else {
      refuse("access_denied");
    }
  }

  private void refuse(String reason) {
    subscriber.send(new JsonObject().put("type", "err").put("body", reason).encode());
  }

  private void closeTopics() {
    topics.values().forEach(Subscriptions.Subscription::close);
    topics.clear();
  }
}
