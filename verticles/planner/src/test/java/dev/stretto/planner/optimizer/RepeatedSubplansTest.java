package dev.stretto.planner.optimizer;

import static dev.stretto.planner.optimizer.TestPlans.optimized;
import static dev.stretto.planner.optimizer.TestPlans.tables;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RepeatedSubplansTest {
  private static List<String> scans(String firstTest, String secondTest) {
    String counts = "(SELECT custkey, count(*) n FROM orders WHERE %s GROUP BY custkey)";
    return tables(
        optimized(
            "SELECT * FROM %s a JOIN %s b ON a.n = b.custkey"
                .formatted(counts.formatted(firstTest), counts.formatted(secondTest))));
  }

  @Test
  void anAggregationWrittenTwiceRunsOnce() {
    assertThat(scans("orderkey > 5", "orderkey > 5")).hasSize(1);
  }

  @Test
  void differentOrRandomOnesBothRun() {
    assertThat(scans("orderkey > 5", "orderkey > 6")).hasSize(2);
    assertThat(scans("rand() > 0.5", "rand() > 0.5")).hasSize(2);
  }
}
