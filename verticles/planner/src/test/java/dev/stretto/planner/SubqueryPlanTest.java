package dev.stretto.planner;

import static dev.stretto.planner.Statements.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The common subqueries become hash joins that read the outer table once. */
class SubqueryPlanTest {
  private static final String CUSTOMERS = "SELECT name FROM customer c WHERE ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "custkey IN (SELECT custkey FROM orders)",
        "EXISTS (SELECT * FROM orders o WHERE o.custkey = c.custkey AND o.totalprice > c.acctbal)",
        "NOT EXISTS (SELECT 1 FROM orders o WHERE o.custkey = c.custkey LIMIT 1)",
        "acctbal > (SELECT avg(totalprice) / 2 FROM orders o WHERE o.custkey = c.custkey)",
        "0 < (SELECT count(*) FROM orders o WHERE (o.custkey = c.custkey AND clerk = 'a') OR (o.custkey = c.custkey AND orderkey = 1))"
      })
  void becomesOneHashJoin(String condition) {
    assertThat(nodes(CUSTOMERS + condition, Join.class))
        .singleElement()
        .satisfies(join -> assertThat(join.keys()).hasSize(1));
    assertThat(nodes(CUSTOMERS + condition, Scan.class))
        .extracting(scan -> scan.table().name())
        .containsExactlyInAnyOrder("customer", "orders");
  }

  @Test
  void notInIsAHashAntiJoin() {
    assertThat(nodes(CUSTOMERS + "custkey NOT IN (SELECT custkey FROM orders)", Join.class))
        .filteredOn(join -> join.kind() == JoinKind.ANTI || join.kind() == JoinKind.RIGHT_ANTI)
        .singleElement()
        .satisfies(join -> assertThat(join.keys()).hasSize(1));
  }

  @Test
  void aWithQueryIsSharedOnlyIfUsedTwice() {
    String with = "WITH t AS (SELECT custkey, count(*) n FROM orders GROUP BY 1) ";
    assertThat(nodes(with + "SELECT * FROM t", Shared.class)).isEmpty();
    assertThat(nodes(with + "SELECT * FROM t WHERE n = (SELECT max(n) FROM t)", Shared.class))
        .hasSize(2);
  }

  @Test
  void aCorrelatedUnionIsJoinedBackByKey() {
    String sql =
        "SELECT * FROM region r, LATERAL (SELECT name FROM nation n WHERE n.regionkey < r.regionkey UNION SELECT 'none')";
    assertThat(nodes(sql, Join.class))
        .flatExtracting(Join::keys)
        .singleElement()
        .matches(PlanNode.JoinKey::nullSafe);
  }
}
