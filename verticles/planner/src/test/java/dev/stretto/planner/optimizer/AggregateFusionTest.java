package dev.stretto.planner.optimizer;

import static dev.stretto.planner.optimizer.TestPlans.optimized;
import static dev.stretto.planner.optimizer.TestPlans.tables;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AggregateFusionTest {
  private static long scansOfOrders(String first, String second) {
    return tables(optimized("SELECT (SELECT " + first + "), (SELECT " + second + ")")).stream()
        .filter("orders"::equals)
        .count();
  }

  @Test
  void aggregatesOfOneTableShareItsScan() {
    assertThat(
            scansOfOrders(
                "count(*) FROM orders WHERE custkey > 100",
                "max(totalprice) FROM orders WHERE custkey < 100000"))
        .isOne();
  }

  @Test
  void aggregatesOfOneJoinShareIt() {
    String join =
        "count(*) FROM orders o JOIN customer c ON o.custkey = c.custkey WHERE nationkey = ";
    assertThat(scansOfOrders(join + 1, join + 2)).isOne();
  }

  @Test
  void selectiveScansStayApart() {
    assertThat(
            scansOfOrders(
                "count(*) FROM orders WHERE orderkey < 100",
                "count(*) FROM orders WHERE orderkey > 5999000"))
        .isEqualTo(2);
  }

  @Test
  void anArgumentThatMayFailStaysBehindItsFilter() {
    assertThat(
            scansOfOrders(
                "count(*) FROM orders",
                "sum(1 / shippriority) FROM orders WHERE shippriority <> 0"))
        .isEqualTo(2);
  }
}
