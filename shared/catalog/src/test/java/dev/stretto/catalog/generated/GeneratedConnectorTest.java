package dev.stretto.catalog.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.stretto.catalog.Connector;
import dev.stretto.catalog.Scans;
import dev.stretto.catalog.Table;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Expected values are Presto 0.287's. */
class GeneratedConnectorTest {
  private static final Connector TPCH = GeneratedConnector.tpch("tpch");
  private static final Connector TPCDS = GeneratedConnector.tpcds("tpcds");

  private static List<String> rows(Connector connector, Scan scan) {
    return Scans.rows(connector.read(scan, Scans.splits(connector, scan)));
  }

  private static Table tiny(Connector connector, String name) {
    return connector.table("tiny", name).orElseThrow();
  }

  @Test
  void lineitemComesInSeveralSplitsAndAgainFromTheCache() {
    Scan scan =
        Scans.of(tiny(TPCH, "lineitem"), "shipmode", "orderkey", "extendedprice", "linenumber");
    List<String> rows = rows(TPCH, scan);
    assertThat(Scans.splits(TPCH, scan)).hasSize(4);
    assertThat(rows.size()).isEqualTo(60175);
    assertThat(rows.get(0)).isEqualTo("TRUCK|1|24710.35|1");
    assertThat(rows(TPCH, scan)).isEqualTo(rows);
  }

  @Test
  void groupsKeepAnOrderWithItsLines() {
    Scan orders = Scans.of(tiny(TPCH, "orders"), Map.of(), "orderkey", "orderkey");
    Scan lines = Scans.of(tiny(TPCH, "lineitem"), Map.of(), "orderkey", "orderkey");
    List<SplitGroup> groups = Scans.groups(TPCH.groups(List.of(orders, lines)));
    assertThat(groups).hasSize(4);
    for (SplitGroup group : groups) {
      assertThat(new HashSet<>(Scans.rows(TPCH.read(lines, Scans.splits(List.of(group), lines)))))
          .isEqualTo(
              new HashSet<>(Scans.rows(TPCH.read(orders, Scans.splits(List.of(group), orders)))));
    }
    assertThat(Scans.statistics(tiny(TPCH, "orders"), "orderkey").clustering())
        .isEqualTo(Scans.statistics(tiny(TPCH, "lineitem"), "orderkey").clustering())
        .isNotEqualTo(
            Scans.statistics(TPCH.table("sf1", "lineitem").orElseThrow(), "orderkey").clustering());
  }

  @Test
  void aKeyAtEitherEdgeOfAPartNeedsOnlyThatPart() {
    for (String key : List.of("1", "14982", "14983", "60000")) {
      Scan scan =
          Scans.of(
              tiny(TPCH, "orders"),
              Map.of("orderkey", Scans.between(Type.BIGINT, key, key)),
              null,
              "orderkey");
      assertThat(Scans.splits(TPCH, scan)).hasSize(1);
      assertThat(rows(TPCH, scan)).contains(key);
    }
  }

  @Test
  void statisticsFollowTheScale() {
    Table orders = TPCH.table("sf100", "orders").orElseThrow();
    assertThat(orders.rows()).isEqualTo(150e6);
    assertThat(Scans.statistics(orders, "custkey").distinctValues()).isEqualTo(10e6);
    Table sales = TPCDS.table("sf10", "store_sales").orElseThrow();
    assertThat(sales.rows()).isCloseTo(28_800_991, withinPercentage(1));
    assertThat(Scans.statistics(sales, "ss_item_sk").distinctValues()).isEqualTo(102_000);
    for (String name : TPCDS.tables("tiny")) {
      assertThat(tiny(TPCDS, name).statistics()).hasSameSizeAs(tiny(TPCDS, name).columns());
    }
  }

  @Test
  void anyScaleIsASchemaButNothingElse() {
    assertThat(TPCH.table("sf0.1", "orders").orElseThrow().rows()).isEqualTo(150_000);
    assertThat(List.of("sf0", "sf", "sf-1", "sf1000000", "other")).noneMatch(TPCH::hasSchema);
    assertThat(TPCH.table("tiny", "missing")).isEmpty();
    assertThatThrownBy(TPCH::writer).hasMessageContaining("read-only");
  }

  @Test
  void tpcdsHasCharsDecimalsAndNulls() {
    Table centers = tiny(TPCDS, "call_center");
    Scan scan =
        Scans.of(centers, "cc_call_center_sk", "cc_hours", "cc_gmt_offset", "cc_closed_date_sk");
    assertThat(scan.outputs().stream().map(output -> output.type().toString()))
        .containsExactly("bigint", "char(20)", "decimal(5,2)", "integer");
    assertThat(rows(TPCDS, scan)).containsExactly("1|8AM-4PM|-5.00|null", "2|8AM-8AM|-5.00|null");
  }

  @Test
  @Tag("slow")
  void commentsComeFromTheFullTextPool() {
    assertThat(rows(TPCH, Scans.of(tiny(TPCH, "region"), "comment")))
        .contains("hs use ironic, even requests. s");
  }
}
