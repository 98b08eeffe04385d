package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Glance;
import dev.stretto.catalog.Scans;
import dev.stretto.catalog.SplitSource;
import dev.stretto.catalog.Table;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.CatalogConfig;
import dev.stretto.model.table.SplitGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With no patience, a glance sees one file, and the rest only when the test has them listed. */
class GlanceTest extends FolderTest {
  private static final String TOTALS = "SELECT count(*), sum(out_0) FROM t";

  @BeforeEach
  void loseAllPatience() {
    connector =
        new FilesConnector(
            new CatalogConfig("files", "files", Map.of(SCHEMA, folder.toString()), true),
            Duration.ZERO);
  }

  private Glance glance() {
    return connector.glance(SCHEMA, "t").orElseThrow();
  }

  private void writeParts() throws Exception {
    for (int part = 1; part <= 4; part++) {
      parquet("t/p=" + part + "/f", "SELECT range + " + 10 * part + " AS n FROM range(10)");
    }
  }

  @Test
  void splitsComeWhileTheTableIsListed() throws Exception {
    writeParts();
    Glance glance = glance();
    Scan scan = Scans.of(glance.table(), "n");
    SplitSource source = connector.splits(scan);

    SplitSource.Batch first = source.next(100).toCompletableFuture().join();
    assertThat(first.last()).isFalse();
    assertThat(query(scan, Scans.splits(first.groups(), scan), TOTALS)).containsExactly("10|145");
    CompletableFuture<SplitSource.Batch> second = source.next(100).toCompletableFuture();
    assertThat(second).isNotDone();

    assertThat(glance.rest().finish().confirmed()).isTrue();
    List<SplitGroup> all = new ArrayList<>(first.groups());
    all.addAll(second.join().groups());
    all.addAll(Scans.groups(source));
    assertThat(query(scan, Scans.splits(all, scan), TOTALS)).containsExactly("40|1180");
    assertThat(query(scan, TOTALS)).as("a stage that starts later").containsExactly("40|1180");
  }

  @Test
  void statisticsClaimNothingOfUnseenFiles() throws Exception {
    writeParts();
    Table table = glance().table();

    assertThat(table.rows()).isEqualTo(40);
    assertThat(table.statistics())
        .allMatch(
            column -> column.low() == null && column.high() == null && column.clustering() == null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t/p=9/f     | SELECT 0.5::DOUBLE AS n       | n double, p bigint
          t/p=9/f     | SELECT 1::BIGINT AS n, 1 AS m | n bigint, m integer, p bigint
          t/p=x/f     | SELECT 1::BIGINT AS n         | n bigint, p varchar
          t/p=9/q=1/f | SELECT 1::BIGINT AS n         | n bigint, p bigint, q bigint
          """)
  void aLateFileThatChangesTheSchemaRefutesTheGlance(String file, String select, String columns)
      throws Exception {
    writeParts();
    parquet(file, select);
    Glance glance = glance();
    SplitSource source = connector.splits(Scans.of(glance.table()));

    Glance.Completion completion = glance.rest().finish();
    assertThat(completion.confirmed()).isFalse();
    assertThat(completion.table()).isEqualTo(table("t"));
    assertThat(columns("t")).isEqualTo(columns);
    assertThatThrownBy(() -> Scans.groups(source)).hasCauseInstanceOf(StrettoException.class);
  }

  @Test
  void aLateFileThatSettlesHowTextIsReadRefutesTheGlance() throws Exception {
    for (String name : List.of("a", "b", "c")) {
      text("t/" + name + ".csv", "day,n\n01/02/2024,1\n");
    }
    text("t/d.csv", "day,n\n13/02/2024,1\n");

    assertThat(glance().rest().finish().confirmed()).isFalse();
    assertThat(rows("t", "day")).contains("2024-02-01");
  }

  @Test
  void aCorruptLateFileFailsTheListingAndItsScans() throws Exception {
    writeParts();
    text("t/p=9/broken.parquet", "half a file");
    Glance glance = glance();
    SplitSource source = connector.splits(Scans.of(glance.table()));

    assertThatThrownBy(glance.rest()::finish).hasMessageContaining("broken.parquet");
    assertThatThrownBy(() -> Scans.groups(source)).hasCauseInstanceOf(StrettoException.class);
  }

  @Test
  void aKnownTableIsTakenToBeAsItWas() throws Exception {
    writeParts();
    Table before = table("t");
    assertThat(glance().table()).isSameAs(before);
    assertThat(glance().rest().finish().confirmed()).isTrue();

    parquet("t/p=9/f", "SELECT 1::BIGINT AS n");
    Glance.Completion completion = glance().rest().finish();
    assertThat(completion.confirmed()).isFalse();
    assertThat(completion.table().rows()).isEqualTo(41);
  }

  @Test
  void aTableThatIsListedInTimeIsWhole() throws Exception {
    writeParts();
    connector =
        new FilesConnector(
            new CatalogConfig("files", "files", Map.of(SCHEMA, folder.toString()), true),
            Duration.ofDays(1));

    assertThat(glance().rest()).isNull();
  }
}
