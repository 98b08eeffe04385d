package dev.stretto.launcher.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.TestCluster;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ClusterSubscriberTest {
  private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void anotherMemberGetsASnapshotAndThenEveryEvent() throws Exception {
    TestCluster cluster = TestCluster.twoWorkers();
    JsonObject response =
        send(
            HttpRequest.newBuilder(cluster.uri().resolve("/v1/statement"))
                .headers("X-Presto-User", "ann", "X-Presto-Session", "single_task_max_size=0B")
                .POST(
                    HttpRequest.BodyPublishers.ofString(
                        "SELECT count(DISTINCT custkey) FROM tpch.tiny.orders")));
    String id = response.getString("id");
    EventBus bus = cluster.workers().get(0).vertx().eventBus();
    BlockingQueue<JsonObject> events = new LinkedBlockingQueue<>();
    MessageConsumer<JsonObject> consumer =
        bus.consumer("stretto.status.query." + id, message -> events.add(message.body()));
    consumer.completion().await();

    JsonObject event = bus.<JsonObject>request("stretto.watch", id).await().body();
    while (response.containsKey("nextUri")) {
      response = send(HttpRequest.newBuilder(URI.create(response.getString("nextUri"))));
    }

    List<String> types = new ArrayList<>(List.of(event.getString("type")));
    while (!(event.getString("type").equals("query")
        && event.getJsonObject("status").getLong("endedAt") > 0)) {
      long previous = event.getLong("seq");
      event = events.poll(1, TimeUnit.MINUTES);
      assertThat(event.getLong("seq")).isEqualTo(previous + 1);
      types.add(event.getString("type"));
    }
    consumer.unregister().await();
    assertThat(types).startsWith("snapshot").contains("stage", "task");
    assertThat(event.getJsonObject("status").getString("state")).isEqualTo("FINISHED");
  }

  private JsonObject send(HttpRequest.Builder request) throws Exception {
    return new JsonObject(http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body());
  }
}
