package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Planning.PlanStatement;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends DispatchFixture {
  private static final String[] ANN = {"X-Presto-User", "ann"};
  private static final String[] BOB = {"X-Trino-User", "bob"};
  private static final String[] ROOT = {"X-Presto-User", "root"};

  @Test
  void pagesOfOtherSitesAreRefused() {
    start(Map.of("allowedOrigins", List.of("https://friend.example")));

    for (String origin : List.of("https://other.example", "null", "http://127.0.0.1:1")) {
      assertThat(call("POST", "/v1/query", "answer", "Origin", origin).statusCode()).isEqualTo(403);
      assertThat(get("/eventbus/info", "Origin", origin).statusCode()).isEqualTo(403);
    }
    assertThat(
            get("/v1/query", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "script")
                .statusCode())
        .isEqualTo(403);
    assertThat(cluster.unread(PlanStatement.class)).isZero();
    assertThat(
            call("POST", "/v1/query", "answer", "Origin", dispatch.uri().toString()).statusCode())
        .isEqualTo(200);
    assertThat(
            get("/v1/query", "Origin", "https://friend.example")
                .headers()
                .allValues("Access-Control-Allow-Origin"))
        .containsExactly("https://friend.example");
  }

  @Test
  void onlyTheServersOwnNamesAreAnswered() throws IOException {
    start(Map.of("allowedHosts", List.of("sql.example")));

    for (String host : List.of("localhost:8080", "127.0.0.1", "[::1]:80", "SQL.example")) {
      assertThat(statusFor(host)).as(host).isEqualTo("HTTP/1.1 200");
    }
    for (String host :
        List.of("other.example", "localhost.other.example", "127.0.0.1.other.example")) {
      assertThat(statusFor(host)).as(host).isEqualTo("HTTP/1.1 403");
    }
  }

  @Test
  void usersSeeAndCancelOnlyTheirOwnQueries() {
    start(Map.of("admins", List.of("root")));
    String path = "/v1/query/" + id(begin("run", ANN));

    assertThat(get("/v1/query", BOB).body()).isEqualTo("[]");
    assertThat(get("/v1/resourceGroups", BOB).body()).isEqualTo("[]");
    assertThat(cluster.describeRuntime("bob").queries()).isEmpty();
    assertThat(List.of(get(path, BOB), get(path + "/events", BOB), call("DELETE", path, "", BOB)))
        .allMatch(response -> response.statusCode() == 404);
    assertThat(call("PUT", "/v1/info/state", "\"SHUTTING_DOWN\"", ANN).statusCode()).isEqualTo(403);

    assertThat(getJson(path, ANN).getLong("endedAt")).isZero();
    assertThat(get("/v1/resourceGroups", ANN).body()).contains("global.ann");
    assertThat(cluster.describeRuntime("root").queries()).hasSize(1);
    assertThat(call("DELETE", path, "", ROOT).statusCode()).isEqualTo(204);
  }

  @Test
  void subscribersHearOnlyOfTheirOwnQueries() throws Exception {
    start(Map.of("admins", List.of("root")));
    Stream<JsonObject> stream = events("/v1/events", BOB);
    BridgeClient bridge = new BridgeClient(dispatch.port(), "bob");
    bridge.register(Addresses.QUERY_STATUS);
    JsonObject hers = finish(post("answer", ANN));
    bridge.send("register", Addresses.statusOf(id(hers)));
    assertThat(bridge.next().getString("body")).isEqualTo("access_denied");
    JsonObject his = post("answer", BOB);

    assertThat(stream.findFirst().orElseThrow().getString("queryId"))
        .isEqualTo(his.getString("id"));
    assertThat(bridge.next().getJsonObject("body").getString("queryId"))
        .isEqualTo(his.getString("id"));
  }

  private String statusFor(String host) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", dispatch.port())) {
      socket
          .getOutputStream()
          .write(
              ("GET /v1/query HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                  .getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8);
    }
  }
}
