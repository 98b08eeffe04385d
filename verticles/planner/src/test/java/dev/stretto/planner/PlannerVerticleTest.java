package dev.stretto.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.Dispatching.DescribeRuntime;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.CancelPlanning;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Planning.Refused;
import dev.stretto.model.settings.PlannerSettings;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A planner with one thread, which a question about running queries blocks: nobody answers it. */
class PlannerVerticleTest {
  private static final String BLOCKS = "SELECT * FROM system.runtime.nodes";

  private final Vertx vertx = Vertx.vertx();
  private final Promise<Void> blocked = Promise.promise();

  private void start(Duration timeout) {
    Bus.install(vertx.eventBus());
    vertx
        .eventBus()
        .<DescribeRuntime>localConsumer(Addresses.DISPATCH, question -> blocked.tryComplete());
    vertx
        .deployVerticle(
            new PlannerVerticle(
                new Catalogs(Catalogs.builtIn()), new PlannerSettings(1, timeout, false)))
        .await();
  }

  @AfterEach
  void stop() {
    vertx.close().await();
  }

  private Future<Planning> ask(String query, String sql) {
    return vertx
        .eventBus()
        .<Planning>request(Addresses.PLANNER, Statements.request(query, sql), Bus.LOCAL)
        .map(reply -> reply.body());
  }

  @Test
  void cancelingFreesTheThread() {
    start(Duration.ofMinutes(1));
    Future<Planning> first = ask("first", BLOCKS);
    blocked.future().await();
    Future<Planning> second = ask("second", "SELECT 1");
    vertx.eventBus().send(Addresses.PLANNER, new CancelPlanning(new QueryId("first")), Bus.LOCAL);
    assertThat(((Refused) first.await()).failure().code()).isEqualTo(ErrorCode.USER_CANCELED);
    assertThat(second.await()).isInstanceOf(Answered.class);
  }

  @Test
  void refusesAtTheDeadline() {
    start(Duration.ofMillis(50));
    assertThat(((Refused) ask("slow", BLOCKS).await()).failure().code())
        .isEqualTo(ErrorCode.QUERY_PLANNING_TIMEOUT);
  }

  @Test
  void plansLongListsAndChains() {
    start(Duration.ofMinutes(1));
    String list =
        IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
    assertThat(ask("list", "SELECT 1 FROM orders WHERE orderkey IN (" + list + ")").await())
        .isInstanceOf(Planned.class);
    assertThat(
            ask("chain", "SELECT 1 FROM orders WHERE false" + " OR orderkey = custkey".repeat(2000))
                .await())
        .isInstanceOf(Planned.class);
  }

  @Test
  void refusesDeepExpressions() {
    start(Duration.ofMinutes(1));
    assertThat(((Refused) ask("deep", "SELECT 1" + " + 1".repeat(450)).await()).failure().message())
        .contains("nested more than 400 deep");
  }
}
