package dev.stretto.planner.optimizer;

import static dev.stretto.planner.optimizer.TestPlans.optimized;
import static dev.stretto.planner.optimizer.TestPlans.tables;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanText;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinOrderingTest {
  @Test
  void buildsFromTheSmallTablesAndProbesWithTheLargest() {
    PlanNode plan =
        optimized(
            """
        SELECT sum(l.tax) FROM nation n, lineitem l, customer c, orders o
        WHERE n.nationkey = c.nationkey AND c.custkey = o.custkey AND o.orderkey = l.orderkey AND n.name = 'PERU'""");
    assertThat(tables(plan)).containsExactly("lineitem", "orders", "customer", "nation");
    assertThat(tables(plan.find(Join.class).get(0).left())).containsExactly("lineitem");
  }

  @ParameterizedTest
  @CsvSource({"EXISTS,RIGHT_SEMI", "NOT EXISTS,RIGHT_ANTI"})
  void buildsFromASmallFilteredSide(String test, JoinKind kind) {
    PlanNode plan =
        optimized(
            "SELECT name FROM supplier s WHERE "
                + test
                + " (SELECT 1 FROM lineitem l WHERE l.suppkey = s.suppkey)");
    assertThat(plan.find(Join.class)).extracting(Join::kind).containsExactly(kind);
    assertThat(tables(plan)).containsExactly("lineitem", "supplier");
  }

  @Test
  void placesASelectiveSemiJoinBeforeOtherJoins() {
    PlanNode plan =
        optimized(
            """
        SELECT sum(l.tax) FROM lineitem l JOIN orders o ON l.orderkey = o.orderkey
        WHERE o.custkey IN (SELECT custkey FROM customer WHERE nationkey = 3)""");
    assertThat(tables(plan.find(Join.class).get(0).right())).containsExactly("orders", "customer");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 30, 70})
  void ordersManyTablesWithoutACrossJoin(int count) {
    String from =
        IntStream.range(0, count).mapToObj(i -> "customer t" + i).collect(Collectors.joining(", "));
    String where =
        IntStream.range(1, count)
            .mapToObj(i -> "t" + i + ".custkey = t" + i / 2 + ".nationkey")
            .collect(Collectors.joining(" AND "));
    assertThat(optimized("SELECT count(*) FROM " + from + " WHERE " + where).find(Join.class))
        .hasSize(count - 1)
        .noneMatch(join -> join.keys().isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"p.size = 1,true", "p.size > 1,false"})
  void reducesAGroupedSubqueryByASelectivePartner(String filter, boolean reduced) {
    PlanNode plan =
        optimized(
            "SELECT p.name, g.n FROM part p JOIN (SELECT partkey, count(*) n FROM lineitem GROUP BY 1) g ON p.partkey = g.partkey WHERE "
                + filter);
    assertThat(tables(plan.find(Aggregate.class).get(0)).contains("part")).isEqualTo(reduced);
  }

  @ParameterizedTest
  @CsvSource({"count(o.orderkey),2", "count(*),1"})
  void aggregatesBeneathAnOuterJoinUnlessPaddedRowsCount(String call, int aggregates) {
    PlanNode plan =
        optimized(
            "SELECT c.custkey, "
                + call
                + " FROM customer c LEFT JOIN orders o ON c.custkey = o.custkey GROUP BY 1");
    assertThat(plan.find(Aggregate.class)).hasSize(aggregates);
  }

  @Test
  void computedColumnsBetweenJoinsDoNotMultiply() {
    String sql = "SELECT totalprice a, custkey k FROM orders";
    for (int level = 0; level < 25; level++) {
      sql = "SELECT a + a a, k FROM (" + sql + ") JOIN nation ON k = nationkey WHERE a > " + level;
    }
    assertThat(PlanText.of(optimized(sql))).hasSizeLessThan(100_000);
  }
}
