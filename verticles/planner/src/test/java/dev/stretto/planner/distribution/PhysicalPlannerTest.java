package dev.stretto.planner.distribution;

import static dev.stretto.model.plan.Stage.Distribution.GROUPED;
import static dev.stretto.model.plan.Stage.Distribution.PARTITIONED;
import static dev.stretto.model.plan.Stage.Distribution.SINGLE;
import static dev.stretto.model.plan.Stage.Distribution.SOURCE;
import static dev.stretto.planner.optimizer.TestPlans.stages;
import static dev.stretto.planner.optimizer.TestPlans.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhysicalPlannerTest {
  private static final String SPREAD = "single_task_max_size=0B";
  private static final String JOIN =
      "SELECT l.tax FROM lineitem l JOIN part p ON l.partkey = p.partkey WHERE p.size = 1";

  private static List<Distribution> distributions(String sql, String... properties) {
    return stages(sql, properties).stages().stream().map(Stage::distribution).toList();
  }

  @Test
  void littleDataStaysOneTask() {
    assertThat(distributions("SELECT count(*) FROM tiny.lineitem")).containsExactly(SINGLE);
    assertThat(distributions("SELECT * FROM lineitem WHERE orderkey = 7")).containsExactly(SINGLE);
    assertThat(distributions("SELECT count(*) FROM tiny.lineitem", SPREAD))
        .containsExactly(SINGLE, SOURCE);
  }

  @Test
  void everyTaskScansASmallTableItself() {
    QueryPlan plan =
        stages("SELECT l.tax FROM lineitem l JOIN supplier s ON l.suppkey = s.suppkey");
    assertThat(plan.stages()).hasSize(1);
    assertThat(plan.root().fragment().find(Scan.class))
        .extracting(Scan::replicated)
        .containsExactly(false, true);
  }

  @Test
  void clusteredTablesJoinAndAggregateWithNoExchange() {
    String sql =
        "SELECT o.orderkey, count(*) FROM orders o JOIN lineitem l ON o.orderkey = l.orderkey GROUP BY 1";
    assertThat(distributions(sql)).containsExactly(GROUPED);
    assertThat(stages(sql).root().fragment().find(Scan.class))
        .extracting(Scan::groupedBy)
        .containsOnly("orderkey");
    assertThat(distributions(sql, "grouped_execution=false"))
        .containsExactly(PARTITIONED, SOURCE, SOURCE);
  }

  @Test
  void aPaddedKeyIsNoLongerPartitioned() {
    assertThat(
            distributions(
                "SELECT l.orderkey, count(*) FROM orders o LEFT JOIN lineitem l ON o.orderkey = l.orderkey GROUP BY 1"))
        .containsExactly(PARTITIONED, GROUPED);
  }

  @Test
  void honoursTheJoinDistribution() {
    assertThat(distributions(JOIN, SPREAD)).containsExactly(SOURCE, SOURCE);
    QueryPlan partitioned =
        stages(JOIN, "join_distribution_type=PARTITIONED", "hash_partition_count=5");
    assertThat(partitioned.stages())
        .extracting(stage -> stage.output().buckets())
        .containsExactly(1, 5, 5);
  }

  @Test
  void neverBroadcastsRowsThatAreEmittedUnmatched() {
    QueryPlan plan =
        stages(
            "SELECT 1 FROM part p FULL JOIN lineitem l ON l.partkey = p.partkey",
            "join_distribution_type=BROADCAST");
    assertThat(plan.root().remoteSources()).hasSize(2).noneMatch(RemoteSource::replicated);
  }

  @ParameterizedTest
  @CsvSource({"NONE,0", "AUTOMATIC,1", "ALL,2"})
  void materializesByStrategy(String strategy, long count) {
    QueryPlan plan =
        stages(
            JOIN,
            "join_distribution_type=PARTITIONED",
            "exchange_materialization_strategy=" + strategy);
    assertThat(plan.stages().stream().filter(Stage::materialized).count()).isEqualTo(count);
  }

  @Test
  void aSelectiveBuildSideReportsItsKeys() {
    assertThat(stages(JOIN, SPREAD).stages().get(1).output().summaryKeys()).hasSize(1);
    assertThat(
            stages(JOIN, SPREAD, "enable_dynamic_filtering=false")
                .stages()
                .get(1)
                .output()
                .summaryKeys())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"shipmode,1", "comment,0"})
  void aggregatesPartiallyOnlyWhereThatReduces(String key, int partials) {
    Stage scan = stages("SELECT " + key + ", avg(tax) FROM lineitem GROUP BY 1").stages().get(1);
    assertThat(scan.fragment().find(Aggregate.class)).hasSize(partials);
  }

  @Test
  void eachTaskBuildsOnItsOwnShareWhereThatIsTheSmallerSide() {
    String sql =
        "SELECT l.tax, s.name FROM lineitem l JOIN supplier s ON l.suppkey = s.suppkey WHERE l.partkey < 3000";
    QueryPlan plan = stages(new ClusterShape(16, 64, 8L << 30), sql);
    assertThat(plan.root().fragment().find(Scan.class))
        .extracting(scan -> scan.table().name(), Scan::replicated)
        .containsExactly(tuple("supplier", true), tuple("lineitem", false));
  }

  @Test
  void spreadsADistinctCount() {
    assertThat(distributions("SELECT count(DISTINCT comment), sum(tax) FROM lineitem"))
        .containsExactly(SINGLE, PARTITIONED, SOURCE);
    assertThat(
            distributions(
                "SELECT count(DISTINCT partkey), count(DISTINCT comment), count(*) FROM lineitem"))
        .containsExactly(SINGLE, PARTITIONED, SOURCE);
    Stage grouping =
        stages("SELECT count(DISTINCT comment), count(*) FROM lineitem").stages().get(1);
    assertThat(grouping.estimate().rows()).isLessThan(10);
  }

  @Test
  void limitsInEachTaskAndMergesLargeSorts() {
    Stage top = stages("SELECT tax FROM lineitem ORDER BY tax OFFSET 5 LIMIT 10").stages().get(1);
    assertThat(top.fragment().find(Limit.class))
        .singleElement()
        .satisfies(limit -> assertThat(limit.count()).isEqualTo(15));
    assertThat(top.repeatable()).isFalse();
    assertThat(
            stages("SELECT tax FROM lineitem ORDER BY tax").root().remoteSources().get(0).order())
        .hasSize(1);
  }

  @Test
  void scansTheBranchesOfAUnionInOneStage() {
    assertThat(distributions("SELECT partkey FROM lineitem UNION ALL SELECT nationkey FROM nation"))
        .containsExactly(SOURCE);
  }

  @Test
  void aSharedSubplanIsOneMaterializedStage() {
    QueryPlan plan =
        stages(
            "WITH w AS (SELECT suppkey, sum(tax) t FROM lineitem GROUP BY 1) SELECT * FROM w WHERE t = (SELECT max(t) FROM w)",
            "exchange_materialization_strategy=NONE");
    assertThat(plan.stages().stream().flatMap(stage -> tables(stage.fragment()).stream()))
        .containsExactly("lineitem");
    assertThat(plan.stages()).filteredOn(Stage::materialized).hasSize(1);
  }

  @Test
  void refusesTooManyStages() {
    assertThatThrownBy(() -> stages(JOIN, SPREAD, "query_max_stage_count=1"))
        .isInstanceOf(StrettoException.class)
        .hasMessageContaining("query_max_stage_count");
  }

  @Test
  void oneExchangeServesAnAggregateAndTheWindowAboveIt() {
    assertThat(
            distributions(
                "SELECT rank() OVER (PARTITION BY partkey ORDER BY sum(tax)) FROM lineitem GROUP BY suppkey, partkey"))
        .containsExactly(PARTITIONED, SOURCE);
  }

  @Test
  void keepsOnlyEachTasksTopRowsOfAGroup() {
    QueryPlan plan =
        stages(
            "SELECT * FROM (SELECT orderkey, rank() OVER (PARTITION BY shipmode ORDER BY extendedprice) r FROM lineitem) WHERE r <= 3");
    assertThat(plan.stages())
        .extracting(stage -> stage.fragment().find(Window.class).size())
        .containsExactly(1, 1);
  }
}
