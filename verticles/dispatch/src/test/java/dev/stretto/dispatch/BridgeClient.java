package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Sends and receives the bridge's frames through SockJS's WebSocket transport. */
final class BridgeClient implements WebSocket.Listener {
  private final BlockingQueue<JsonObject> frames = new LinkedBlockingQueue<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final StringBuilder partial = new StringBuilder();
  private final WebSocket socket;

  BridgeClient(int port, String user) {
    socket =
        DispatchFixture.HTTP
            .newWebSocketBuilder()
            .header("X-Presto-User", user)
            .buildAsync(
                URI.create(
                    "ws://127.0.0.1:" + port + "/eventbus/1/" + UUID.randomUUID() + "/websocket"),
                this)
            .join();
    opened.join();
  }

  void send(String type, String address) {
    socket
        .sendText(
            JsonArray.of(JsonObject.of("type", type, "address", address).encode()).encode(), true)
        .join();
  }

  /** Returns once the server has the registration. */
  void register(String address) throws InterruptedException {
    send("register", address);
    send("publish", address);
    assertThat(next().getString("body")).isEqualTo("access_denied");
  }

  JsonObject next() throws InterruptedException {
    return Objects.requireNonNull(frames.poll(60, TimeUnit.SECONDS));
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      opened.complete(null);
      if (partial.charAt(0) == 'a') {
        new JsonArray(partial.substring(1))
            .forEach(frame -> frames.add(new JsonObject((String) frame)));
      }
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }
}
