package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.client.Result;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the planner admits, the bus and the workers can run. Each query's answer is 10. */
class DeepQueryTest {
  static Stream<String> nearTheLimits() {
    return Stream.of(
        "SELECT sum(regionkey" + " + regionkey - regionkey".repeat(190) + ") FROM region",
        "SELECT sum(" + "abs(".repeat(190) + "regionkey" + ")".repeat(190) + ") FROM region",
        "SELECT sum(length(name" + " || 'a'".repeat(380) + ") - length(name) - 378) FROM region",
        "SELECT sum(k) FROM "
            + "(SELECT k + 1 - sign(k + 1) k FROM ".repeat(100)
            + "(SELECT regionkey k FROM region)"
            + ")".repeat(100));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("nearTheLimits")
  void runsOnACluster(String sql) {
    Result result = TestCluster.twoWorkers().query(sql, TestCluster.distributedSession());
    assertThat(result.rows().get(0).get(0).asLong()).isEqualTo(10);
  }
}
