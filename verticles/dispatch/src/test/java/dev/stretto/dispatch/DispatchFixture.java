package dev.stretto.dispatch;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.settings.DispatchSettings;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real dispatch verticle over a {@link FakeCluster}, and ways to call it. */
abstract class DispatchFixture {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path folder;
  Vertx vertx;
  FakeCluster cluster;
  DispatchVerticle dispatch;

  @BeforeEach
  void openBus() {
    vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    cluster = new FakeCluster(vertx);
  }

  @AfterEach
  void closeBus() {
    vertx.close().await();
  }

  void start() {
    start(Map.of());
  }

  void start(Map<String, Object> changes) {
    dispatch = new DispatchVerticle(new NodeId("coord"), settings(changes));
    vertx.deployVerticle(dispatch).await();
  }

  /** Starts with one group that runs one query at a time. */
  void startWithQueue(int maxQueued) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("groups.json"),
            """
        {"rootGroups": [{"name": "one", "maxQueued": %d, "hardConcurrencyLimit": 1}],
         "selectors": [{"group": "one"}]}"""
                .formatted(maxQueued));
    start(Map.of("resourceGroups", file));
  }

  static DispatchSettings settings(Map<String, Object> changes) {
    Map<String, Object> all = new HashMap<>(Map.of("port", 0));
    all.putAll(changes);
    var components = DispatchSettings.class.getRecordComponents();
    Object[] values = new Object[components.length];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] =
            all.getOrDefault(
                components[i].getName(),
                components[i].getAccessor().invoke(DispatchSettings.defaults()));
      }
      return (DispatchSettings) DispatchSettings.class.getConstructors()[0].newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  HttpRequest request(String method, String uri, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(dispatch.uri().resolve(uri))
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return (headers.length == 0 ? request : request.headers(headers)).build();
  }

  CompletableFuture<HttpResponse<String>> callLater(
      String method, String uri, String body, String... headers) {
    return HTTP.sendAsync(
        request(method, uri, body, headers), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> call(String method, String uri, String body, String... headers) {
    return callLater(method, uri, body, headers).join();
  }

  HttpResponse<String> get(String uri, String... headers) {
    return call("GET", uri, "", headers);
  }

  JsonObject getJson(String uri, String... headers) {
    return new JsonObject(get(uri, headers).body());
  }

  JsonObject post(String sql, String... headers) {
    return new JsonObject(
        call(
                "POST",
                "/v1/statement",
                sql,
                headers.length == 0 ? new String[] {"X-Presto-User", "ann"} : headers)
            .body());
  }

  /** Posts a statement and makes it start, without waiting for it. */
  JsonObject begin(String sql, String... headers) {
    return getJson(post(sql, headers).getString("nextUri") + "?maxWait=1ms");
  }

  /** Follows a statement to its last response, which is given all the rows. */
  JsonObject finish(JsonObject first) {
    JsonObject response = first;
    JsonArray rows = first.getJsonArray("data", new JsonArray());
    while (response.containsKey("nextUri")) {
      response = getJson(response.getString("nextUri"));
      rows.addAll(response.getJsonArray("data", new JsonArray()));
    }
    return response.put("data", rows);
  }

  JsonObject detail(JsonObject response) {
    return getJson("/v1/query/" + response.getString("id"));
  }

  static QueryId id(JsonObject response) {
    return new QueryId(response.getString("id"));
  }

  static String errorName(JsonObject response) {
    return response.getJsonObject("error").getString("errorName");
  }

  static String errorMessage(JsonObject response) {
    return response.getJsonObject("error").getString("message");
  }

  /** The events of a server-sent stream, read as they are asked for. */
  Stream<JsonObject> events(String uri, String... headers) {
    return HTTP.sendAsync(request("GET", uri, "", headers), HttpResponse.BodyHandlers.ofLines())
        .join()
        .body()
        .filter(line -> line.startsWith("data: "))
        .map(line -> new JsonObject(line.substring("data: ".length())));
  }
}
