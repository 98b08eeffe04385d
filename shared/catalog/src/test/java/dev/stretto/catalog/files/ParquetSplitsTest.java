package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.stretto.catalog.Scans;
import dev.stretto.catalog.Table;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Domain;
import dev.stretto.model.table.Split;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ParquetSplitsTest extends FolderTest {
  private static final String NUMBERS =
      """
      SELECT i AS id, i // 4 AS parent, (hash(i) % 100)::INTEGER AS bucket, lpad(i::VARCHAR, 6, '0') AS name,
        DATE '2000-01-01' + (i // 10)::INTEGER AS day, (i / 100)::DECIMAL(20, 2) AS price,
        CASE WHEN i = 5 THEN 'nan'::DOUBLE ELSE i END AS ratio, CASE WHEN i <> 9000 THEN i END AS gappy,
        TIMESTAMP '2000-01-01' + to_microseconds(i * 1000 + 999) AS seen
      FROM range(20480) t(i)""";

  @BeforeEach
  void writeTenRowGroups() throws Exception {
    parquet("t.parquet", NUMBERS);
  }

  private long rowsLeftBy(String column, Domain domain) {
    return Long.parseLong(
        query(Scans.of(table("t"), Map.of(column, domain), null, "id"), "SELECT count(*) FROM t")
            .get(0));
  }

  @Test
  void tasksShareALargeFileWithoutLossOrOverlap() {
    Scan scan = Scans.of(table("t"), "id");
    List<Split> splits = Scans.splits(connector, scan);
    assertThat(splits).hasSize(10);
    String summary = "SELECT count(*), min(out_0), max(out_0) FROM t";
    assertThat(query(scan, splits.subList(0, 3), summary)).containsExactly("6144|0|6143");
    assertThat(query(scan, List.of(splits.get(9), splits.get(3), splits.get(4)), summary))
        .containsExactly("6144|6144|20479");
    assertThat(select(scan, splits.subList(0, 3))).containsOnlyOnce("BETWEEN");
  }

  @Test
  void aWholeTableIsOnePlainCall() {
    Scan scan = Scans.of(table("t"), "id", "name", "price");
    assertThat(select(scan, Scans.splits(connector, scan)))
        .containsOnlyOnce("read_parquet")
        .doesNotContain("WHERE", "CAST");
  }

  @Test
  void filtersPruneRowGroups() {
    assertThat(rowsLeftBy("id", Scans.between(Type.BIGINT, "2047", "2048"))).isEqualTo(4096);
    assertThat(rowsLeftBy("id", Scans.between(Type.BIGINT, "20480", null))).isZero();
    assertThat(rowsLeftBy("name", Scans.between(Type.VARCHAR, null, "000100"))).isEqualTo(2048);
    assertThat(rowsLeftBy("day", Scans.between(Type.DATE, "2001-01-01", "2001-01-02")))
        .isEqualTo(2048);
    assertThat(rowsLeftBy("price", Scans.between(Type.decimal(20, 2), "204.79", null)))
        .isEqualTo(2048);
    assertThat(rowsLeftBy("seen", Scans.between(Type.TIMESTAMP, null, "2000-01-01 00:00:02.048")))
        .isEqualTo(4096);
    List<Literal> two = List.of(new Literal(Type.BIGINT, "1"), new Literal(Type.BIGINT, "20000"));
    assertThat(rowsLeftBy("id", new Domain(null, null, two, false))).isEqualTo(4096);
  }

  @Test
  void pruningKeepsNullAndNan() {
    assertThat(rowsLeftBy("gappy", new Domain(null, null, List.of(), true))).isEqualTo(2048);
    Scan large =
        Scans.of(
            table("t"), Map.of("ratio", Scans.between(Type.DOUBLE, "1.0E9", null)), null, "ratio");
    assertThat(query(large, "SELECT count(*) FROM t WHERE isnan(out_0)")).containsExactly("1");
  }

  @Test
  void statisticsComeFromFooters() {
    Table table = table("t");
    assertThat(table.rows()).isEqualTo(20480);
    assertThat(Scans.statistics(table, "id").distinctValues()).isEqualTo(20480);
    assertThat(Scans.statistics(table, "parent").distinctValues())
        .isCloseTo(5120, withinPercentage(5));
    assertThat(Scans.statistics(table, "bucket").distinctValues()).isEqualTo(100);
    assertThat(Scans.statistics(table, "day").low())
        .isEqualTo(new Literal(Type.DATE, "2000-01-01"));
    assertThat(Scans.statistics(table, "price").high().text()).isEqualTo("204.79");
    assertThat(Scans.statistics(table, "gappy").nullFraction()).isEqualTo(1.0 / 20480);
  }

  @Test
  void repeatedKeysWithGapsAreCountedFromAPage() throws Exception {
    parquet("lines.parquet", "SELECT i // 2 * 100 AS k FROM range(20480) t(i)");
    assertThat(Scans.statistics(table("lines"), "k").distinctValues())
        .isCloseTo(10240, withinPercentage(5));
  }

  @Test
  void sortedKeysAreClustered() {
    Table table = table("t");
    assertThat(Scans.statistics(table, "id").clustering())
        .isNotNull()
        .isEqualTo(Scans.statistics(table, "parent").clustering());
    assertThat(Scans.statistics(table, "day").clustering())
        .isNotNull()
        .isNotEqualTo(Scans.statistics(table, "id").clustering());
    assertThat(Scans.statistics(table, "bucket").clustering()).isNull();
  }

  @Test
  void groupsHoldEachKeyOnceWhateverTheData() throws Exception {
    parquet(
        "u/1.parquet",
        "SELECT nullif((hash(i) % 30000)::INTEGER - 5000, 7) AS k FROM range(5000) t(i) UNION ALL SELECT NULL");
    parquet("u/2.parquet", "SELECT 1 AS other");
    List<Scan> scans =
        List.of(
            Scans.of(table("t"), Map.of(), "gappy", "gappy"),
            Scans.of(table("u"), Map.of(), "k", "k"));
    List<SplitGroup> groups = Scans.groups(connector.groups(scans));
    assertThat(groups.size()).isGreaterThan(5);
    Map<String, Integer> owners = new HashMap<>();
    for (Scan scan : scans) {
      List<String> all = new ArrayList<>();
      for (int task = 0; task < 3; task++) {
        int owner = task;
        List<SplitGroup> batch =
            IntStream.range(0, groups.size())
                .filter(i -> i / 2 % 3 == owner)
                .mapToObj(groups::get)
                .toList();
        List<String> keys = query(scan, Scans.splits(batch, scan), "FROM t");
        assertThat(keys).allMatch(key -> owners.computeIfAbsent(key, unseen -> owner) == owner);
        all.addAll(keys);
      }
      assertThat(all.stream().sorted().toList())
          .isEqualTo(query(scan, "FROM t").stream().sorted().toList());
    }
    assertThat(select(scans.get(0), Scans.splits(groups, scans.get(0)))).doesNotContain("WHERE");
  }

  @Test
  void datesAreGroupedToo() {
    Scan scan = Scans.of(table("t"), Map.of(), "day", "day");
    List<String> counts =
        Scans.groups(connector.groups(List.of(scan))).stream()
            .flatMap(
                group ->
                    query(scan, group.splits(), "SELECT count(*) FROM t GROUP BY out_0").stream())
            .toList();
    assertThat(counts).hasSize(2048).containsOnly("10");
  }
}
