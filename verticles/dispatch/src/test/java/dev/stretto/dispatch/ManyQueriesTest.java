package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ManyQueriesTest extends DispatchFixture {
  @Test
  void tenThousandQueriesTakeNoMoreThreadsThanTen() {
    start();
    IntStream.range(0, 10).forEach(i -> begin("run"));
    long threads = vertxThreads();

    IntStream.range(10, 10_000).forEach(i -> begin("run"));

    assertThat(vertxThreads()).isEqualTo(threads);
    JsonObject global = new JsonArray(get("/v1/resourceGroups").body()).getJsonObject(0);
    assertThat(global.getMap())
        .containsEntry("runningQueries", 200)
        .containsEntry("queuedQueries", 9800);
  }

  private static long vertxThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("(vert|stretto).*"))
        .count();
  }
}
