package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.status.TaskStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusTopicsTest extends DispatchFixture {
  @Test
  void everyChangeIsPublishedInOrder() throws Exception {
    start();
    Stream<JsonObject> events = events("/v1/events");
    cluster.reportWorker(NodeStatus.State.ACTIVE);
    JsonObject query = begin("run");
    cluster.await(StartQuery.class);
    cluster.tell(FakeCluster.progress(id(query), StageState.FINISHED, TaskState.FINISHED));
    cluster.deliver(true);
    finish(query);

    assertThat(events.limit(9).map(StatusTopicsTest::describe))
        .containsExactly(
            "1 node ACTIVE",
            "1 query QUEUED",
            "2 query PLANNING",
            "3 query STARTING",
            "4 task FINISHED",
            "5 stage FINISHED",
            "6 query RUNNING",
            "7 query FINISHING",
            "8 query FINISHED");
  }

  @Test
  void aQuerysOwnTopicIsSilentUntilItIsWatched() throws Exception {
    start();
    JsonObject query = post("run");
    BlockingQueue<JsonObject> events = new LinkedBlockingQueue<>();
    vertx
        .eventBus()
        .<JsonObject>consumer(Addresses.statusOf(id(query)), message -> events.add(message.body()));
    get(query.getString("nextUri") + "?maxWait=1ms");
    cluster.await(StartQuery.class);
    cluster.tell(FakeCluster.progress(id(query), StageState.RUNNING, TaskState.RUNNING));
    detail(query);

    JsonObject snapshot =
        vertx.eventBus().<JsonObject>request(Addresses.WATCH, id(query).value()).await().body();
    call("DELETE", "/v1/query/" + id(query), "");

    assertThat(describe(snapshot)).isEqualTo("6 snapshot RUNNING");
    JsonObject stage = snapshot.getJsonObject("status").getJsonArray("stages").getJsonObject(0);
    assertThat(stage.getString("plan")).contains("Values");
    assertThat(stage.getJsonArray("tasks").getJsonObject(0).getMap())
        .containsEntry("id", 0)
        .containsEntry("attempt", 0)
        .containsEntry("node", "work1")
        .containsEntry("state", "RUNNING");
    assertThat(describe(events.take())).isEqualTo("7 query FAILED");
    assertThatThrownBy(() -> vertx.eventBus().request(Addresses.WATCH, "nonsense").await())
        .hasMessage("Query not found");
  }

  @Test
  void aLateStreamGetsASnapshotThenNoGapAndEndsWithTheQuery() throws Exception {
    start();
    JsonObject query = begin("run");
    cluster.await(StartQuery.class);
    CompletableFuture<Void> busy =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(0, 200)
                    .forEach(
                        i ->
                            cluster.tell(
                                FakeCluster.progress(
                                    id(query), StageState.RUNNING, TaskState.RUNNING))));
    Stream<JsonObject> stream = events("/v1/query/" + id(query) + "/events");
    busy.join();
    List<TaskStatus> burst =
        Collections.nCopies(
            3000,
            FakeCluster.progress(id(query), StageState.RUNNING, TaskState.RUNNING).tasks().get(0));
    cluster.tell(new QueryProgress(id(query), null, List.of(), burst, List.of(), null));
    call("DELETE", "/v1/query/" + id(query), "");

    List<Long> numbers = stream.map(event -> event.getLong("seq")).toList();

    assertThat(numbers)
        .isEqualTo(
            LongStream.rangeClosed(numbers.get(0), detail(query).getLong("seq")).boxed().toList());
    assertThat(events("/v1/query/" + id(query) + "/events").map(StatusTopicsTest::describe))
        .containsExactly("3405 snapshot FAILED");
    assertThat(get("/v1/query/20200101_000000_00000_coord/events").statusCode()).isEqualTo(404);
  }

  @Test
  void theBridgeCarriesTopicsOutAndNothingIn() throws Exception {
    start();
    BridgeClient bridge = new BridgeClient(dispatch.port(), "ann");
    bridge.register(Addresses.QUERY_STATUS);
    JsonObject query = post("run");
    JsonObject frame = bridge.next();
    assertThat(frame.getMap())
        .containsEntry("type", "rec")
        .containsEntry("address", Addresses.QUERY_STATUS);
    assertThat(describe(frame.getJsonObject("body"))).isEqualTo("1 query QUEUED");

    bridge.send("unregister", Addresses.QUERY_STATUS);
    bridge.send("register", Addresses.statusOf(id(query)));
    assertThat(describe(bridge.next().getJsonObject("body"))).isEqualTo("1 snapshot QUEUED");
    call("DELETE", "/v1/query/" + id(query), "");
    assertThat(describe(bridge.next().getJsonObject("body"))).isEqualTo("2 query FAILED");

    for (String type : List.of("send", "publish", "register")) {
      bridge.send(type, Addresses.PLANNER);
      assertThat(bridge.next().getMap())
          .containsEntry("type", "err")
          .containsEntry("body", "access_denied");
    }
  }

  @Test
  void subscribersThatStopReadingAreCutOff() throws Exception {
    start();
    String register =
        "[\"{\\\"type\\\":\\\"register\\\",\\\"address\\\":\\\"stretto.status.nodes\\\"}\"]";
    try (Socket stream = open("/v1/events", "");
        Socket bridge =
            open(
                "/eventbus/1/stalled/websocket",
                "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n")) {
      // A text frame whose mask is all zeros.
      bridge
          .getOutputStream()
          .write(
              Buffer.buffer(new byte[] {(byte) 0x81, (byte) (0x80 | register.length()), 0, 0, 0, 0})
                  .appendString(register)
                  .getBytes());
      int published = 40;
      for (int i = 0; i < published; i++) {
        vertx
            .eventBus()
            .publish(Addresses.NODE_STATUS, JsonObject.of("filler", "x".repeat(1 << 20)));
        get("/v1/info");
      }

      assertThat(stream.getInputStream().readAllBytes().length).isLessThan(published << 19);
      assertThat(bridge.getInputStream().readAllBytes().length).isLessThan(published << 19);
    }
  }

  @Test
  void anotherCoordinatorsQueryIsForwarded() {
    start();
    JsonObject query = post("run");
    dispatch = new DispatchVerticle(new NodeId("other"), settings(Map.of()));
    vertx.deployVerticle(dispatch).await();

    assertThat(detail(query).getString("state")).isEqualTo("QUEUED");
    Stream<JsonObject> stream = events("/v1/query/" + id(query) + "/events");
    assertThat(call("DELETE", "/v1/query/" + id(query), "").statusCode()).isEqualTo(204);
    assertThat(stream.map(StatusTopicsTest::describe))
        .containsExactly("1 snapshot QUEUED", "2 query FAILED");
    assertThat(get("/v1/query/20200101_000000_00000_gone1").statusCode()).isEqualTo(404);
  }

  private Socket open(String path, String headers) throws IOException {
    Socket socket = new Socket("127.0.0.1", dispatch.port());
    socket.setSoTimeout(60_000);
    socket
        .getOutputStream()
        .write(
            ("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n")
                .getBytes(StandardCharsets.UTF_8));
    assertThat(socket.getInputStream().read()).isEqualTo('H');
    return socket;
  }

  private static String describe(JsonObject event) {
    return event.getLong("seq")
        + " "
        + event.getString("type")
        + " "
        + event.getJsonObject("status").getString("state");
  }
}
