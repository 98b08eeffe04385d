package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Planning.AbortWrite;
import dev.stretto.model.message.Planning.CancelPlanning;
import dev.stretto.model.message.Planning.CommitWrite;
import dev.stretto.model.message.Planning.ConfirmPlan;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Scheduling.AbortQuery;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.table.Written;
import io.vertx.core.Future;
import io.vertx.core.eventbus.Message;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryLifecycleTest extends DispatchFixture {
  private static final Failure BROKEN = Failure.of(ErrorCode.DIVISION_BY_ZERO, "Division by zero");

  @Test
  void successFailureAndCancelEachStartTheNextQuery() throws Exception {
    startWithQueue(3);
    List<JsonObject> queries = Stream.generate(() -> begin("run")).limit(4).toList();
    assertThat(detail(queries.get(1)).getMap())
        .containsEntry("waitingFor", "RESOURCE_GROUP")
        .containsEntry("resourceGroup", "one");
    assertThat(errorName(finish(post("run")))).isEqualTo("QUERY_QUEUE_FULL");

    assertThat(cluster.deliver(true)).isEqualTo(id(queries.get(0)));
    assertThat(cluster.await(FetchResults.class).query()).isEqualTo(id(queries.get(1)));
    cluster.tell(new QueryFailed(id(queries.get(1)), BROKEN));
    assertThat(cluster.await(FetchResults.class).query()).isEqualTo(id(queries.get(2)));
    call("DELETE", queries.get(2).getString("nextUri"), "");
    assertThat(cluster.await(FetchResults.class).query()).isEqualTo(id(queries.get(3)));
  }

  @Test
  void cancelWorksInEveryState() throws Exception {
    startWithQueue(5);
    JsonObject unpolled = post("run");
    JsonObject planning = begin("ponder");
    JsonObject queued = begin("run");
    for (JsonObject query : List.of(unpolled, queued, planning)) {
      assertThat(call("DELETE", "/v1/query/" + id(query), "").statusCode()).isEqualTo(204);
      assertThat(errorName(finish(query))).isEqualTo("USER_CANCELED");
    }
    assertThat(cluster.await(CancelPlanning.class).query()).isEqualTo(id(planning));
    assertThat(cluster.unread(PlanStatement.class)).isEqualTo(1);

    JsonObject running = begin("run");
    cluster.deliver(false, FakeCluster.page(0, 1));
    assertThat(call("DELETE", running.getString("nextUri"), "").statusCode()).isEqualTo(204);
    assertThat(cluster.await(AbortQuery.class).query()).isEqualTo(id(running));
    assertThat(errorName(finish(running))).isEqualTo("USER_CANCELED");
  }

  @Test
  void aQueryThatComesBeforeTheSchedulerIsUpDoesNotHang() {
    start();
    cluster.stopScheduler();

    assertThat(finish(post("run")).getJsonObject("error").getMap())
        .containsEntry("errorName", "NO_NODES_AVAILABLE")
        .containsEntry("retriable", true);
  }

  @Test
  void smallQueriesFinishBesideALongOne() {
    start();
    JsonObject slow = begin("run");

    assertThat(Stream.generate(() -> finish(post("answer"))).limit(50))
        .allMatch(response -> response.getJsonArray("data").size() == 1);
    assertThat(detail(slow).getString("state")).isEqualTo("STARTING");
  }

  @Test
  void eachTimeLimitIsNamed() throws Exception {
    startWithQueue(5);
    for (String limit : List.of("query_max_run_time", "query_max_execution_time")) {
      JsonObject ended =
          finish(post("run", "X-Presto-User", "ann", "X-Presto-Session", limit + "=20ms"));
      assertThat(errorName(ended)).isEqualTo("EXCEEDED_TIME_LIMIT");
      assertThat(errorMessage(ended)).contains(limit, "20ms");
    }
    begin("run");
    assertThat(
            errorMessage(
                finish(
                    post(
                        "run",
                        "X-Presto-User",
                        "ann",
                        "X-Presto-Session",
                        "query_max_queued_time=20ms,query_max_execution_time=1ms"))))
        .contains("query_max_queued_time");
  }

  @Test
  void onlyAClientThatStopsAskingAbandonsItsQuery() throws Exception {
    start(Map.of("clientTimeout", Duration.ofMillis(400)));
    // This one waits at the server for longer than the timeout.
    var patient = callLater("POST", "/v1/query", "run");
    QueryId waiting = cluster.await(StartQuery.class).query();
    JsonObject left = post("run");
    callLater("GET", left.getString("nextUri") + "?maxWait=1ms", "");

    assertThat(events("/v1/query/" + id(left) + "/events").toList())
        .last()
        .satisfies(
            event ->
                assertThat(event.getJsonObject("status").getJsonObject("failure").getString("code"))
                    .isEqualTo("ABANDONED_QUERY"));
    cluster.tell(new Results(waiting, List.of(), true, List.of()));
    assertThat(patient.join().statusCode()).isEqualTo(200);
  }

  @Test
  void aWriteThatIsCommittingCannotBeCanceled() throws Exception {
    start();
    JsonObject write = begin("write");
    List<Written> staged = List.of(new Written(5, "part"));
    cluster.tell(new Results(cluster.await(FetchResults.class).query(), List.of(), true, staged));
    Message<Object> commit = cluster.next(CommitWrite.class);
    call("DELETE", "/v1/query/" + id(write), "");
    commit.reply(FakeCluster.answer(5, "INSERT"));

    assertThat(((CommitWrite) commit.body()).staged()).isEqualTo(staged);
    assertThat(finish(write).getMap())
        .containsEntry("updateCount", 5)
        .containsEntry("updateType", "INSERT")
        .doesNotContainKey("error");
    assertThat(cluster.unread(AbortWrite.class)).isZero();
  }

  @Test
  void aCanceledWriteIsAbortedOnceTheSchedulerLetsGo() throws Exception {
    start();
    for (boolean finishedMeanwhile : List.of(false, true)) {
      JsonObject write = begin("write");
      cluster.await(StartQuery.class);
      call("DELETE", write.getString("nextUri"), "");
      AbortQuery abort = cluster.await(AbortQuery.class);
      assertThat(cluster.unread(AbortWrite.class)).isZero();

      cluster.tell(
          finishedMeanwhile
              ? new Results(abort.query(), List.of(), true, List.of())
              : new QueryFailed(abort.query(), abort.reason()));

      cluster.await(AbortWrite.class);
      assertThat(cluster.unread(CommitWrite.class)).isZero();
    }
  }

  @Test
  void aWritePlannedAfterItsCancelIsAborted() throws Exception {
    start();
    JsonObject write = begin("ponder");
    call("DELETE", write.getString("nextUri"), "");
    cluster.next(PlanStatement.class).reply(FakeCluster.plan("write"));

    cluster.await(AbortWrite.class);
    assertThat(cluster.unread(StartQuery.class)).isZero();
  }

  @Test
  void explainAnalyzeShowsMeasurementsInPlaceOfRows() throws Exception {
    start();
    JsonObject query = begin("analyze");
    cluster.deliver(false, FakeCluster.page(0, 3));
    cluster.tell(
        FakeCluster.progress(
            id(query),
            StageState.FINISHED,
            TaskState.FINISHED,
            new PlanChange(
                FakeCluster.STAGE, PlanChange.Kind.BROADCAST_JOIN, "the build side has 3 rows"),
            new PlanChange(new StageId(7), PlanChange.Kind.SKIP_STAGE, "its input is empty")));
    cluster.deliver(true);

    JsonArray rows = finish(query).getJsonArray("data");

    assertThat(rows).hasSize(1);
    assertThat(rows.getJsonArray(0).getString(0))
        .contains(
            "Input: 1,200 rows (2.0kB), output: 3 rows (24B)",
            "CPU: 70ms",
            "Waited for: slot 15ms",
            "broadcast join: the build side has 3 rows",
            "stage 7, skip stage: its input is empty",
            "Values");
  }

  @Test
  void theHistoryAndTheLiveQueriesAreBounded() {
    start(Map.of("history", 2, "maxQueries", 2));
    JsonObject live = begin("run");
    List<JsonObject> ended = Stream.generate(() -> finish(post("answer"))).limit(3).toList();

    assertThat(new JsonArray(get("/v1/query").body()).stream().map(query -> id((JsonObject) query)))
        .containsExactly(id(ended.get(2)), id(ended.get(1)), id(live));
    assertThat(new JsonArray(get("/v1/query?state=finished&limit=1").body())).hasSize(1);
    post("run");
    assertThat(errorName(post("run"))).isEqualTo("QUERY_QUEUE_FULL");
  }

  @Test
  void aDrainRefusesNewQueriesAndWaitsUntilTheOthersAreRead() throws Exception {
    start();
    JsonObject running = begin("run");
    Future<Void> drained = dispatch.drain();
    // The drain begins in a queued task, which one request can overtake.
    get("/v1/info/state");

    assertThat(post("answer").getJsonObject("error").getMap())
        .containsEntry("errorName", "SERVER_SHUTTING_DOWN")
        .containsEntry("retriable", true);
    cluster.deliver(true, FakeCluster.page(0, 1));
    assertThat(drained.isComplete()).isFalse();
    assertThat(finish(running).getJsonArray("data")).hasSize(1);
    drained.await();
  }

  @Test
  void aProvisionalPlanThatProvesWrongIsUndoneAndRunsAgainUnderAnotherId() throws Exception {
    start();
    JsonObject query = begin("guess");
    assertThat(cluster.await(StartQuery.class).query()).isEqualTo(id(query));
    Message<Object> question = cluster.next(ConfirmPlan.class);
    assertThat(cluster.unread(FetchResults.class)).isZero();

    question.reply(FakeCluster.plan("run"));
    assertThat(cluster.await(AbortQuery.class).query()).isEqualTo(id(query));
    assertThat(cluster.await(StartQuery.class).query()).isEqualTo(id(query).rerun());
    assertThat(cluster.unread(AbortWrite.class)).isZero();
    cluster.tell(new QueryFailed(id(query), BROKEN));
    cluster.await(AbortWrite.class);

    cluster.deliver(true, FakeCluster.page(7, 1));
    assertThat(finish(query).getJsonArray("data").encode()).isEqualTo("[[7]]");
  }
}
