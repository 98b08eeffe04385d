package dev.stretto.launcher.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.TestCluster;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SubscriberTest {
  @Test
  void aPlainVertxProgramHearsOfQueriesAndGetsSnapshots() {
    TestCluster cluster = TestCluster.twoWorkers();
    CompletableFuture<String> finished = new CompletableFuture<>();
    Vertx subscriber =
        Subscriber.subscribe(
            cluster.coordinator().clusterAddress().orElseThrow(),
            line -> {
              if (line.endsWith(" FINISHED")) {
                finished.complete(line.substring(0, line.indexOf(' ')));
              }
            });
    try {
      // A publisher learns of a new subscriber a moment after it has registered.
      while (!finished.isDone()) {
        cluster.query("SELECT count(*) FROM nation", TestCluster.session());
      }

      JsonObject snapshot =
          subscriber
              .eventBus()
              .<JsonObject>request("stretto.watch", finished.join())
              .await()
              .body();

      assertThat(snapshot.getJsonObject("status").getString("state")).isEqualTo("FINISHED");
      assertThat(snapshot.getJsonObject("status").getJsonArray("stages")).isNotEmpty();
    } finally {
      subscriber.close().await();
    }
  }
}
