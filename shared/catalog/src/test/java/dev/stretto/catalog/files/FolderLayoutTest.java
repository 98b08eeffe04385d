package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.Connector;
import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.Scans;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.CatalogConfig;
import dev.stretto.model.table.Domain;
import dev.stretto.model.table.Split;
import dev.stretto.model.type.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FolderLayoutTest extends FolderTest {
  @Test
  void eachFileOrFolderIsATable() throws Exception {
    parquet("One.parquet", "SELECT 1 AS a");
    parquet("bare", "SELECT 2 AS a");
    parquet("spark.parquet/part-0", "SELECT 3 AS a");
    text("two.csv", "a\n4\n");
    text("two.jsonl", "{\"a\": 5}\n");
    text("notes.txt", "no table");
    text(".hidden.csv", "a\n1\n");
    assertThat(connector.tables(SCHEMA))
        .containsExactly("bare", "one", "spark", "two.csv", "two.jsonl");
    assertThat(connector.tables(SCHEMA).stream().flatMap(name -> rows(name).stream()))
        .containsExactly("2", "1", "3", "4", "5");
    assertThatThrownBy(() -> table("two")).hasMessageContaining("two.csv or two.jsonl");
  }

  @Test
  void catalogsHaveSchemasOfTheirOwn() throws Exception {
    text("a/x.csv", "n\n1\n");
    text("b/y.csv", "n\n2\n");
    Map<String, String> schemas =
        Map.of("a", folder.resolve("a").toString(), "b", folder.resolve("b").toString());
    Catalogs catalogs = new Catalogs(List.of(new CatalogConfig("lake", "files", schemas, false)));
    Connector lake = catalogs.connector("lake");
    assertThat(lake.schemas()).containsExactly("a", "b");
    assertThat(lake.tables("b")).containsExactly("y");
    assertThat(lake.table("a", "y")).isEmpty();
    assertThat(catalogs.folders()).containsExactly(folder.resolve("a"), folder.resolve("b"));
    catalogs.learn(catalogs.configs());
    assertThat(catalogs.connector("lake")).isSameAs(lake);
  }

  @Test
  void hivePartitionsBecomeColumns() throws Exception {
    parquet("t/Day=2024-01-02/zip=007/city=a%2Fb%3D c+/000000_0", "SELECT 1 AS n");
    parquet("t/Day=2024-01-03/zip=10/city=__HIVE_DEFAULT_PARTITION__/000000_0", "SELECT 2 AS n");
    text("t/_SUCCESS", "done");
    text("t/_temporary/0/junk", "junk");
    text("t/Day=2024-01-03/.part.crc", "junk");
    text("t/Day=2024-01-04/zip=1/city=x/empty", "");
    assertThat(columns("t")).isEqualTo("n integer, day date, zip varchar, city varchar");
    assertThat(rows("t"))
        .containsExactlyInAnyOrder("1|2024-01-02|007|a/b= c+", "2|2024-01-03|10|null");
  }

  @Test
  void filtersPrunePartitions() throws Exception {
    for (String year : List.of("9", "10", "11", "__HIVE_DEFAULT_PARTITION__")) {
      text("t/year=" + year + "/data.csv", "n\n1\n");
    }
    Domain late = Scans.between(Type.BIGINT, "10", null);
    assertThat(query(Scans.of(table("t"), Map.of("year", late), null, "year"), "FROM t"))
        .containsExactlyInAnyOrder("10", "11");
    Domain onlyNull = new Domain(null, null, List.of(), true);
    assertThat(query(Scans.of(table("t"), Map.of("year", onlyNull), null, "year"), "FROM t"))
        .containsExactly("null");
    Domain nothing = new Domain(null, null, List.of(), false);
    assertThat(query(Scans.of(table("t"), Map.of("year", nothing), null), "FROM t")).isEmpty();
  }

  @Test
  void columnsAreMatchedByNameAndWidened() throws Exception {
    parquet("t/1.parquet", "SELECT 1::INTEGER AS id, 'a' AS name, {x: 1} AS s");
    parquet(
        "t/2.parquet", "SELECT 'b' AS NAME, 5000000000 AS id, true AS added, {y: 'y', x: 2} AS s");
    parquet("t/3.parquet", "SELECT 3 AS id WHERE false");
    assertThat(columns("t"))
        .isEqualTo("id bigint, name varchar, s row(\"x\" integer,\"y\" varchar), added boolean");
    assertThat(rows("t"))
        .containsExactlyInAnyOrder(
            "1|a|{'f0': 1, 'f1': NULL}|null", "5000000000|b|{'f0': 2, 'f1': y}|true");
  }

  @Test
  void aColumnOfClashingTypesFailsOnlyWhenItIsRead() throws Exception {
    parquet("t/1.parquet", "SELECT 1 AS id, 1 AS code");
    parquet("t/2.parquet", "SELECT 2 AS id, 'x' AS code");
    assertThat(rows("t", "id")).containsExactlyInAnyOrder("1", "2");
    assertThatThrownBy(() -> rows("t"))
        .hasMessageContainingAll("'code'", "2.parquet", "varchar", "integer");
  }

  @Test
  void oddNamesAreJustNames() throws Exception {
    parquet("t/k=1/a*.parquet", "SELECT 1 AS filename, 2 AS file_index, 3 AS \"c'\"\"0\"");
    parquet("t/k=1/ab.parquet", "SELECT 4 AS filename, 5 AS file_index, 6 AS \"c'\"\"0\"");
    parquet("t/k=2/[o']? {x,y}.parquet", "SELECT 7 AS filename, 8 AS file_index, 9 AS \"c'\"\"0\"");
    assertThat(rows("t")).containsExactlyInAnyOrder("1|2|3|1", "4|5|6|1", "7|8|9|2");
  }

  @Test
  void nothingOutsideTheFolderIsReachable() throws Exception {
    Path outside = Files.writeString(folder.resolveSibling("outside.csv"), "a\n1\n");
    assertThat(connector.table(SCHEMA, "../outside")).isEmpty();
    assertThat(connector.table(SCHEMA, outside.toString())).isEmpty();
    assertThat(connector.table(SCHEMA, "..")).isEmpty();
    Files.createSymbolicLink(file("link.csv"), outside);
    Files.createSymbolicLink(file("t/link.csv"), outside);
    assertThatThrownBy(() -> table("link")).hasMessageContaining("leads out of");
    assertThatThrownBy(() -> table("t")).hasMessageContaining("leads out of");
    Files.createSymbolicLink(file("alias.csv"), text("inside.csv", "a\n2\n"));
    assertThat(rows("alias")).containsExactly("2");
    Files.createSymbolicLink(file("twice/latest.csv"), text("twice/1.csv", "a\n3\n"));
    assertThatThrownBy(() -> table("twice")).hasMessageContaining("in its table twice");
  }

  @Test
  void foldersThatWouldBeMisreadAreRefused() throws Exception {
    parquet("delta/part.parquet", "SELECT 1 AS a");
    text("delta/_delta_log/0.json", "{}");
    parquet("mixed/part.parquet", "SELECT 1 AS a");
    text("mixed/export.csv", "a\n1\n");
    text("empty/_SUCCESS", "");
    parquet("iceberg/data/part.parquet", "SELECT 1 AS a");
    text("iceberg/metadata/00001-5e1f.metadata.json", "{}");
    assertThatThrownBy(() -> table("iceberg")).hasMessageContaining("Iceberg");
    assertThatThrownBy(() -> table("delta")).hasMessageContaining("Delta Lake");
    assertThatThrownBy(() -> table("mixed")).hasMessageContainingAll("mixes formats", "export.csv");
    assertThatThrownBy(() -> table("empty")).hasMessageContaining("holds no data");
  }

  @Test
  void theNextQuerySeesAddedAndReplacedFiles() throws Exception {
    Path first =
        Files.setLastModifiedTime(
            parquet("t/1.parquet", "SELECT 1 AS a"), FileTime.fromMillis(2_000_000));
    assertThat(table("t")).isSameAs(table("t"));
    assertThat(rows("t")).containsExactly("1");
    Scan earlier = Scans.of(table("t"));
    parquet("t/2.parquet", "SELECT 2 AS a");
    assertThat(rows("t")).containsExactlyInAnyOrder("1", "2");
    assertThat(query(earlier, "FROM t")).containsExactly("1");
    Files.setLastModifiedTime(
        Files.write(first, Files.readAllBytes(parquet("other.parquet", "SELECT 3 AS b"))),
        FileTime.fromMillis(1_000_000));
    assertThat(rows("t", "a", "b")).containsExactlyInAnyOrder("null|3", "2|null");
  }

  @Test
  void aReplacementWithTheSameTimeIsSeen() throws Exception {
    for (int rows = 1; rows <= 3; rows++) {
      Path next = parquet("_next", "FROM range(" + rows * 100 + ")");
      Files.move(
          Files.setLastModifiedTime(next, FileTime.fromMillis(1000)),
          file("t.parquet"),
          StandardCopyOption.REPLACE_EXISTING);
      assertThat(rows("t")).hasSize(rows * 100);
    }
  }

  @Test
  void aFileThatChangesOrVanishesFailsTheQuery() throws Exception {
    Path file = parquet("t/1.parquet", "SELECT 1 AS a");
    Scan scan = Scans.of(table("t"));
    ScanSource running = connector.read(scan, Scans.splits(connector, scan));
    parquet("t/1.parquet", "SELECT * FROM range(9) t(a)");
    assertThatThrownBy(() -> query(scan, "FROM t"))
        .hasMessageContainingAll(file.toString(), "changed");
    assertThatThrownBy(() -> Scans.rows(engine, running, "FROM t"))
        .hasMessageContainingAll(file.toString(), "changed");
    Files.delete(file);
    assertThatThrownBy(() -> Scans.rows(engine, running, "FROM t"))
        .hasMessageContainingAll(file.toString(), "vanished");
  }

  @Test
  void aCorruptFileIsNamed() throws Exception {
    parquet("t/1.parquet", "SELECT * FROM range(3000) t(a)");
    Path file = parquet("t/2.parquet", "SELECT * FROM range(3000) t(a)");
    byte[] sound = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(sound, sound.length - 20));
    assertThatThrownBy(() -> table("t")).hasMessageContainingAll(file.toString(), "no footer");
    for (int from : new int[] {4, 24}) {
      byte[] damaged = sound.clone();
      Arrays.fill(damaged, from, 400, (byte) 0xff);
      Files.setLastModifiedTime(Files.write(file, damaged), FileTime.fromMillis(from));
      assertThatThrownBy(() -> rows("t")).hasMessageStartingWith("File " + file + " ");
    }
  }

  @Test
  void smallFilesAreBatchedIntoOneCall() throws Exception {
    Path original = parquet("original.parquet", "SELECT 1 AS a");
    for (int i = 0; i < 640; i++) {
      Files.copy(original, file("t/p=" + i % 10 + "/" + i));
    }
    Scan scan = Scans.of(table("t"));
    List<Split> splits = Scans.splits(connector, scan);
    assertThat(splits).hasSize(64);
    Scan plain = Scans.of(table("t"), "a");
    assertThat(select(plain, splits)).containsOnlyOnce("read_parquet");
    assertThat(query(scan, "SELECT count(*), sum(out_1) FROM t")).containsExactly("640|2880");
  }
}
