package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.session.Session;
import dev.stretto.model.settings.ByteSize;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.TaskState;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatementProtocolTest extends DispatchFixture {
  @Test
  void aStatementStartsOnlyAtItsFirstGet() {
    start();
    JsonObject posted = post("answer");

    assertThat(posted.getJsonObject("stats").getString("state")).isEqualTo("QUEUED");
    assertThat(detail(posted).getString("waitingFor")).isEqualTo("FIRST_POLL");
    assertThat(cluster.unread(PlanStatement.class)).isZero();
    assertThat(finish(posted).getJsonArray("data").encode()).isEqualTo("[[42]]");
  }

  @Test
  void aSmallQueryTakesOneGet() throws Exception {
    start();

    cluster.answerFetches(FakeCluster.page(7, 2), true);
    finish(post("run to warm up"));

    JsonObject response = getJson(post("run").getString("nextUri"));

    assertThat(response.fieldNames()).doesNotContain("nextUri", "error", "updateType");
    assertThat(response.getJsonArray("data").encode()).isEqualTo("[[7],[8]]");
    assertThat(response.getJsonObject("stats").getString("state")).isEqualTo("FINISHED");
  }

  @Test
  void theLastTokenReplaysAndOthersAreRefused() throws Exception {
    start();
    String first = post("run").getString("nextUri");
    JsonObject running = getJson(first + "?maxWait=1ms");
    cluster.deliver(true, FakeCluster.page(0, 20_000));
    String uri = running.getString("nextUri");
    String body = get(uri).body();
    while (!new JsonObject(body).containsKey("data")) {
      uri = new JsonObject(body).getString("nextUri");
      body = get(uri).body();
    }

    assertThat(get(uri).body()).isEqualTo(body);
    assertThat(get(first).statusCode()).isEqualTo(410);
    assertThat(get(uri + "00").statusCode()).isEqualTo(404);
    assertThat(get(uri.replaceFirst("/\\w{32}/", "/guess/")).statusCode()).isEqualTo(404);
    assertThat(call("HEAD", uri, "").statusCode()).isEqualTo(200);
    JsonObject acknowledged = getJson(new JsonObject(body).getString("nextUri"));
    assertThat(acknowledged.fieldNames()).contains("columns").doesNotContain("data", "nextUri");
  }

  @Test
  void rowsKeepTheirOrderAndAreFetchedNoFasterThanTheyAreRead() throws Exception {
    start();
    JsonObject running = begin("run");
    cluster.deliver(
        false,
        FakeCluster.page(1_000_000_000, 400_000),
        FakeCluster.page(1_000_400_000, 1),
        FakeCluster.page(1_000_400_001, 200_000));
    assertThat(cluster.unread(FetchResults.class)).isZero();

    CompletableFuture<JsonObject> reading = CompletableFuture.supplyAsync(() -> finish(running));
    cluster.deliver(true, FakeCluster.page(1_000_600_001, 1));

    JsonArray rows = reading.join().getJsonArray("data");
    assertThat(rows.size()).isEqualTo(600_002);
    assertThat(
            IntStream.range(0, rows.size())
                .allMatch(i -> rows.getJsonArray(i).getLong(0) == 1_000_000_000L + i))
        .isTrue();
  }

  @Test
  void anErrorHasItsNameCodeAndPosition() {
    start();
    JsonObject error = finish(post("nonsense")).getJsonObject("error");

    assertThat(error.getMap())
        .containsEntry("errorName", "SYNTAX_ERROR")
        .containsEntry("errorCode", 1)
        .containsEntry("errorType", "USER_ERROR");
    assertThat(error.getJsonObject("errorLocation").encode())
        .isEqualTo("{\"lineNumber\":1,\"columnNumber\":8}");
    assertThat(error.getJsonObject("failureInfo").fieldNames())
        .contains("type", "stack", "suppressed");
  }

  @Test
  void theSessionArrivesFromEitherFamilysHeaders() throws Exception {
    start(Map.of("defaultCatalog", "files", "defaultSchema", "default"));
    begin(
        "answer",
        "X-Trino-User",
        "bob",
        "X-Trino-Catalog",
        "tpch",
        "X-Trino-Time-Zone",
        "Europe/Paris",
        "X-Trino-Session",
        "query_priority=3, execution_policy=phased",
        "X-Trino-Prepared-Statement",
        "a+b=SELECT+1%2C+%3F");
    Session trino = cluster.await(PlanStatement.class).session();
    begin("answer");
    Session presto = cluster.await(PlanStatement.class).session();

    assertThat(trino)
        .isEqualTo(
            new Session(
                "bob",
                "tpch",
                null,
                "Europe/Paris",
                Map.of("query_priority", "3", "execution_policy", "phased"),
                Map.of("a b", "SELECT 1, ?"),
                trino.startMillis()));
    assertThat(presto)
        .isEqualTo(
            new Session(
                "ann", "files", "default", "UTC", Map.of(), Map.of(), presto.startMillis()));
  }

  @Test
  void sessionChangesRideOnTheLastResponseAndOnItsReplay() {
    start();
    String uri = post("set", "X-Trino-User", "bob").getString("nextUri");
    while (getJson(uri).containsKey("nextUri")) {
      uri = getJson(uri).getString("nextUri");
    }
    HttpResponse<String> last = get(uri);

    assertThat(last.headers().allValues("X-Trino-Set-Catalog")).containsExactly("tpch");
    assertThat(last.headers().allValues("X-Trino-Added-Prepare"))
        .containsExactly("p=SELECT+%27a%2Cb%27%0D%0A%2B+%3F");
    assertThat(new JsonObject(last.body()).getMap())
        .containsEntry("updateType", "SET SESSION")
        .doesNotContainKey("data");
  }

  @Test
  void badRequestsNameTheirFault() {
    start();

    assertThat(call("POST", "/v1/query", " ").body()).contains("empty");
    assertThat(call("POST", "/v1/query?schema=s", "answer").body()).contains("catalog is not");
    assertThat(call("POST", "/v1/query?timeZone=Mars", "answer").body()).contains("Mars");
    assertThat(call("POST", "/v1/query", "answer", "X-Presto-Session", "a=%zz").statusCode())
        .isEqualTo(400);
    assertThat(
            errorMessage(
                finish(post("answer", "X-Presto-User", "ann", "X-Presto-Session", "speed=11"))))
        .isEqualTo("Unknown session property speed");
    assertThat(get("/v1/nothing").statusCode()).isEqualTo(404);
  }

  @Test
  void oversizedStatementsAndHeadersAreRefusedWithTheirLimit() {
    start(Map.of("maxSqlSize", ByteSize.of("1kB"), "maxHeaderSize", ByteSize.of("2kB")));

    JsonObject tooLong = post("answer " + "x".repeat(200_000));
    HttpResponse<String> tooWide =
        call("POST", "/v1/query", "answer", "X-Presto-Prepared-Statement", "p=" + "x".repeat(3000));

    assertThat(errorName(tooLong)).isEqualTo("QUERY_TEXT_TOO_LARGE");
    assertThat(errorMessage(tooLong)).contains("1.0kB");
    assertThat(tooWide.statusCode()).isEqualTo(431);
    assertThat(tooWide.body()).contains("2.0kB");
  }

  @Test
  void progressShowsInTheStats() throws Exception {
    start();
    JsonObject running = begin("run");
    cluster.tell(
        FakeCluster.progress(
            cluster.await(StartQuery.class).query(), StageState.RUNNING, TaskState.RUNNING));

    JsonObject stats =
        getJson(running.getString("nextUri") + "?maxWait=1ms").getJsonObject("stats");

    assertThat(stats.getMap())
        .containsEntry("state", "RUNNING")
        .containsEntry("progressPercentage", 25.0)
        .containsEntry("runningSplits", 2)
        .containsEntry("queuedSplits", 1)
        .containsEntry("processedRows", 1200);
    assertThat(stats.getJsonObject("rootStage").getString("state")).isEqualTo("RUNNING");
  }
}
