package dev.stretto.launcher.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import at.favre.lib.crypto.bcrypt.BCrypt;
import dev.stretto.launcher.SelfSigned;
import dev.stretto.launcher.TestCluster;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PasswordsTest {
  private static final List<DriverContract> DRIVERS =
      List.of(new PrestoDriverTest(), new TrinoDriverTest());

  @TempDir static Path folder;
  private static TestCluster server;
  private static HttpClient https;

  @BeforeAll
  static void start() throws Exception {
    SelfSigned identity = SelfSigned.create(folder, "server");
    Path users =
        Files.write(
            folder.resolve("passwords.db"),
            Stream.of("ann", "bob", "ops")
                .map(
                    user ->
                        user
                            + ":"
                            + BCrypt.withDefaults().hashToString(4, password(user).toCharArray()))
                .toList());
    server =
        new TestCluster(
            0,
            settings ->
                settings
                    .set("http.tls.certificate", identity.certificate())
                    .set("http.tls.key", identity.key())
                    .set("http.password_file", users)
                    .set("http.admins", List.of("ops")));
    https = HttpClient.newBuilder().sslContext(identity.trustingContext()).build();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void theDriversGetInWithTheRightPasswordOnly() throws SQLException {
    for (DriverContract driver : DRIVERS) {
      assertThat(query(driver, "ann", password("ann"), "SELECT current_user, count(*) FROM nation"))
          .containsExactly(List.of("ann", 25L));
      assertThatThrownBy(() -> query(driver, "ann", "wrong", "SELECT 1"))
          .hasStackTraceContaining("Authentication failed");
    }
  }

  @Test
  void aQueryIsHiddenFromOtherUsersButNotFromAdmins() throws Exception {
    JsonObject posted = new JsonObject(call("POST", "/v1/statement", "ann").body());
    String path = "/v1/query/" + posted.getString("id");

    assertThat(call("GET", path, "bob").statusCode()).isEqualTo(404);
    assertThat(call("GET", posted.getString("nextUri"), "bob").statusCode()).isEqualTo(404);
    assertThat(call("GET", path, "bob", "X-Presto-User", "ann").statusCode()).isEqualTo(403);
    assertThat(
            query(
                DRIVERS.get(0),
                "bob",
                password("bob"),
                "SELECT DISTINCT \"user\" FROM system.runtime.queries"))
        .containsExactly(List.of("bob"));
    assertThat(call("GET", path, "ops").statusCode()).isEqualTo(200);
    assertThat(call("DELETE", posted.getString("nextUri"), "ann").statusCode()).isEqualTo(204);
  }

  @Test
  void onlyTheInfoNeedsNoPassword() throws Exception {
    for (String path :
        List.of("/v1/query", "/v1/node", "/v1/events", "/eventbus/info", "/metrics", "/ui/")) {
      assertThat(call("GET", path, "nobody").statusCode()).as(path).isEqualTo(401);
    }
    assertThat(call("GET", "/v1/info", "nobody").statusCode()).isEqualTo(200);
  }

  @Test
  void theBridgeTakesAPassword() {
    URI bridge = URI.create("wss://" + server.uri().getAuthority() + "/eventbus/websocket");

    WebSocket socket =
        https
            .newWebSocketBuilder()
            .header("Authorization", basic("bob"))
            .buildAsync(bridge, new WebSocket.Listener() {})
            .join();

    assertThat(socket.isOutputClosed()).isFalse();
    socket.abort();
  }

  private static List<List<Object>> query(
      DriverContract driver, String user, String password, String sql) throws SQLException {
    Map<String, String> settings =
        Map.of(
            "user",
            user,
            "password",
            password,
            "SSL",
            "true",
            "SSLTrustStorePath",
            folder.resolve("server.crt").toString());
    try (Connection connection = driver.connect(server.uri(), settings)) {
      return DriverContract.rows(connection.createStatement().executeQuery(sql));
    }
  }

  private static HttpResponse<String> call(
      String method, String uri, String user, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(server.uri().resolve(uri))
            .header("Authorization", basic(user))
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(method.equals("POST") ? "SELECT 1" : ""));
    return https.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static String basic(String user) {
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((user + ":" + password(user)).getBytes(StandardCharsets.UTF_8));
  }

  private static String password(String user) {
    return "sécret:" + user;
  }
}
