package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.ClusterEvent.DrainRequested;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.TaskState;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeEndpointsTest extends DispatchFixture {
  @Test
  void theServerIsStartingUntilAWorkerCanTakeTasks() throws Exception {
    start();
    assertThat(getJson("/v1/info").getBoolean("starting")).isTrue();

    cluster.reportWorker(NodeStatus.State.ACTIVE);
    assertThat(getJson("/v1/info").getBoolean("starting")).isFalse();
    assertThat(new JsonArray(get("/v1/node").body()).getJsonObject(0).getString("id"))
        .isEqualTo("work1");
    begin("run");
    assertThat(cluster.await(PlanStatement.class).cluster())
        .isEqualTo(new ClusterShape(1, 4, 4000));

    cluster.reportWorker(NodeStatus.State.DRAINING);
    assertThat(get("/v1/node").body()).isEqualTo("[]");
  }

  @Test
  void aDrainIsAskedOfThisNodeOrOfANamedWorker() throws Exception {
    start();
    cluster.reportWorker(NodeStatus.State.ACTIVE);

    assertThat(call("PUT", "/v1/info/state", "\"ACTIVE\"").statusCode()).isEqualTo(400);
    assertThat(call("PUT", "/v1/info/state?node=nobody", "\"SHUTTING_DOWN\"").statusCode())
        .isEqualTo(404);
    assertThat(call("PUT", "/v1/info/state?node=work1", "\"SHUTTING_DOWN\"").statusCode())
        .isEqualTo(200);
    assertThat(cluster.next(DrainRequested.class).address())
        .isEqualTo(Addresses.worker(FakeCluster.WORKER));
    assertThat(call("PUT", "/v1/info/state", "\"SHUTTING_DOWN\"").statusCode()).isEqualTo(200);
    assertThat(cluster.next(DrainRequested.class).address()).isEqualTo(Addresses.MEMBERSHIP);
  }

  @Test
  void metricsCountQueriesSlotsAndBytes() throws Exception {
    start();
    cluster.reportWorker(NodeStatus.State.ACTIVE);
    finish(post("answer"));
    finish(post("nonsense"));
    begin("run");
    cluster.tell(
        FakeCluster.progress(
            cluster.await(StartQuery.class).query(), StageState.FINISHED, TaskState.FINISHED));

    assertThat(get("/metrics").body())
        .contains(
            "stretto_queries{state=\"RUNNING\"} 1.0",
            "stretto_queries_submitted_total 3.0",
            "stretto_queries_finished_total 1.0",
            "stretto_queries_failed_total{type=\"USER_ERROR\"} 1.0",
            "stretto_query_queue_seconds_count 3",
            "stretto_task_scheduling_delay_seconds_sum 0.001",
            "stretto_slots 4.0",
            "stretto_exchange_bytes_total 24.0",
            "stretto_event_loop_lag_seconds ");
  }

  @Test
  void theOpenApiFileIsServed() {
    start();

    assertThat(get("/openapi.yaml").body())
        .startsWith("openapi: 3")
        .contains("/v1/query/{id}/events:");
  }

  @Test
  void aBadStartFailsWithOneLine() throws IOException {
    start();
    int taken = dispatch.port();
    Vertx first = vertx;
    vertx = Vertx.vertx();
    Path groups = Files.writeString(folder.resolve("groups.json"), "{\"rootGroup\": []}");
    try {
      assertThatThrownBy(() -> start(Map.of("port", taken)))
          .hasMessage("Cannot listen on 127.0.0.1:" + taken + ": Address already in use");
      assertThatThrownBy(() -> start(Map.of("resourceGroups", groups)))
          .hasMessage("Cannot read resource groups from " + groups + ": unknown field rootGroup");
      assertThatThrownBy(() -> start(Map.of("passwordFile", groups)))
          .hasMessageContaining("needs http.tls");
    } finally {
      first.close().await();
    }
  }
}
