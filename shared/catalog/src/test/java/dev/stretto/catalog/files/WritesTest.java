package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Scans;
import dev.stretto.catalog.TableWriter;
import dev.stretto.catalog.View;
import dev.stretto.engine.type.SqlText;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WritesTest extends FolderTest {
  private static final List<Column> COLUMNS =
      List.of(new Column("k", Type.VARCHAR), new Column("n", Type.INTEGER));
  private static final AtomicInteger QUERIES = new AtomicInteger();

  private static QueryId query() {
    return new QueryId("20240101_000000_" + QUERIES.incrementAndGet() + "_node");
  }

  private WriteHandle create(String name, String... partitionedBy) {
    return connector.writer().beginCreate(query(), SCHEMA, name, COLUMNS, List.of(partitionedBy));
  }

  private WriteHandle insert(String name) {
    return connector.writer().beginInsert(query(), table(name));
  }

  private Written stage(WriteHandle write, int attempt, String select) {
    TableWriter.Staging staging =
        connector.writer().stage(write, new AttemptId(query(), new StageId(0), 0, attempt), select);
    try {
      return staging.finish(Long.parseLong(Scans.execute(engine, staging.statement()).get(0)));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void run(WriteHandle write, String select) {
    connector.writer().commit(write, List.of(stage(write, 0, select)));
  }

  private List<Path> parquetFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  private List<String> plainDuckDb(String select, String table) throws SQLException {
    String glob = folder.resolve(table).toString().replace("[", "[[]") + "/**/*.parquet";
    return Scans.execute(engine, select + " FROM read_parquet(" + SqlText.string(glob) + ")");
  }

  @Test
  void onlyTheAttemptsThatCountAppearAndOnlyAtCommit() throws Exception {
    WriteHandle write = create("t");
    stage(write, 0, "SELECT 'lost', 0");
    List<Written> counted =
        List.of(stage(write, 1, "SELECT 'a', 1"), stage(write, 2, "SELECT 'b', 2 WHERE false"));
    assertThat(connector.tables(SCHEMA)).isEmpty();
    connector.writer().commit(write, counted);
    assertThat(rows("t")).containsExactly("a|1");
    assertThat(parquetFiles()).hasSize(1);
    assertThatThrownBy(() -> connector.writer().commit(write, counted))
        .hasMessageContaining("already ended");
    connector.writer().abort(write);
    assertThat(rows("t")).containsExactly("a|1");
  }

  @Test
  void aCanceledWriteLeavesNothing() throws Exception {
    WriteHandle write = create("t");
    stage(write, 0, "SELECT 'a', 1");
    connector.writer().abort(write);
    assertThat(parquetFiles()).isEmpty();
    assertThatThrownBy(() -> stage(write, 1, "SELECT 'late', 1"))
        .hasMessageContaining("the write has ended");
  }

  @Test
  void partitionValuesComeBackAsTheyWere() throws Exception {
    run(
        create("t", "k"),
        "FROM (VALUES ('007', 1), (NULL, 2), (' ', 3), ('NULL', 4), ('../a/b=c%20 +', 5))");
    run(insert("t"), "FROM (VALUES ('007', 6), ('__HIVE_DEFAULT_PARTITION__', 7))");
    List<String> expected =
        List.of(
            "007|1",
            "null|2",
            " |3",
            "NULL|4",
            "../a/b=c%20 +|5",
            "007|6",
            "__HIVE_DEFAULT_PARTITION__|7");
    assertThat(columns("t")).isEqualTo("k varchar, n integer");
    assertThat(rows("t")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(plainDuckDb("SELECT k, n", "t")).containsExactlyInAnyOrderElementsOf(expected);
    WriteHandle empty = insert("t");
    assertThatThrownBy(() -> stage(empty, 0, "SELECT '', 8")).hasMessageContaining("nullif(k, '')");
    connector.writer().abort(empty);
  }

  @Test
  void anEmptyTableKeepsItsColumns() throws Exception {
    run(create("plain"), "SELECT 'a', 1 WHERE false");
    run(create("parted", "n"), "SELECT 'a', 1 WHERE false");
    assertThat(plainDuckDb("SELECT count(k)", "plain")).containsExactly("0");
    assertThat(rows("parted")).isEmpty();
    run(insert("parted"), "SELECT 'a', 1");
    assertThat(rows("parted")).containsExactly("a|1");
    assertThat(folder.resolve("parted/n=1")).isDirectory();
  }

  @Test
  void typesSurviveAndAreOrdinaryParquet() throws Exception {
    Type row =
        Type.row(
            List.of(new Type.Field("At", Type.TIMESTAMP), new Type.Field(null, Type.varchar(3))));
    List<Column> columns =
        List.of(
            new Column("c", Type.fixedChar(3)),
            new Column("j", Type.JSON),
            new Column("u", Type.UUID),
            new Column("z", Type.TIMESTAMP_WITH_TIME_ZONE),
            new Column("r", Type.map(Type.TINYINT, Type.array(row))));
    String values =
        "SELECT 'a', '[1]', '00000000-0000-0000-0000-0000000000ab', "
            + Zoned.of("1001", ZoneOffset.UTC)
            + ", MAP {1::TINYINT: [{f0: TIMESTAMP '2020-01-02 03:04:05.678', f1: 'x'}, NULL]}";
    run(connector.writer().beginCreate(query(), SCHEMA, "t", columns, List.of()), values);
    assertThat(table("t").columns()).isEqualTo(columns);
    assertThat(rows("t"))
        .isEqualTo(
            Scans.execute(engine, "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (" + values + ")"));
    assertThat(plainDuckDb("SELECT typeof(u), epoch_ms(z), r[1][1].at::VARCHAR", "t"))
        .containsExactly("UUID|1001|2020-01-02 03:04:05.678");
  }

  @Test
  void ofTwoCreatesOneWins() throws Exception {
    WriteHandle first = create("t");
    WriteHandle second = create("t");
    run(second, "SELECT 'second', 2");
    assertThatThrownBy(() -> run(first, "SELECT 'first', 1"))
        .hasMessageContaining("already exists");
    assertThat(rows("t")).containsExactly("second|2");
    assertThat(parquetFiles()).hasSize(1);
  }

  @Test
  void readersSeeConcurrentInsertsWholeOrNotAtAll() {
    String tenPartitions = "SELECT 'a', i::INTEGER FROM range(10) t(i)";
    run(create("t", "n"), tenPartitions);
    Runnable writer = () -> IntStream.range(0, 4).forEach(i -> run(insert("t"), tenPartitions));
    CompletableFuture<Void> both =
        CompletableFuture.allOf(
            CompletableFuture.runAsync(writer, task -> new Thread(task).start()),
            CompletableFuture.runAsync(writer, task -> new Thread(task).start()));
    while (!both.isDone()) {
      assertThat(table("t").rows() % 10).isZero();
    }
    both.join();
    assertThat(rows("t")).hasSize(90);
  }

  @Test
  void anInsertFromSeveralWritersArrivesAsOneFile() throws Exception {
    run(create("t"), "SELECT 'first', -1");
    WriteHandle write = insert("t");
    String rows = "SELECT 'k' || (i %% 7 + %d), i::INTEGER FROM range(%d, %d) t(i)";
    connector
        .writer()
        .commit(
            write,
            IntStream.range(0, 3)
                .mapToObj(i -> stage(write, i, rows.formatted(10 * i, i * 1000, i * 1000 + 1000)))
                .toList());
    assertThat(parquetFiles()).hasSize(2);
    assertThat(plainDuckDb("SELECT count(*), sum(n), count(DISTINCT k)", "t"))
        .containsExactly("3001|4498499|22");
    assertThat(query(Scans.of(table("t")), "SELECT count(*) FROM t WHERE out_0 = 'k20'"))
        .containsExactly("143");
  }

  @Test
  void anInsertIntoSeveralPartitionsArrivesAsOneFileInEach() throws Exception {
    String both = "FROM (VALUES ('a', 1), ('b', 2))";
    run(create("t", "k"), both);
    WriteHandle write = insert("t");
    connector.writer().commit(write, List.of(stage(write, 0, both), stage(write, 1, both)));
    assertThat(parquetFiles()).hasSize(4);
    assertThat(plainDuckDb("SELECT count(*), sum(n)", "t")).containsExactly("6|9");
  }

  @Test
  void anInsertSpellsPartitionsAsTheTableDoes() throws Exception {
    parquet("t/Kind=null/Year=2023/part.parquet", "SELECT 1 AS n");
    run(insert("t"), "FROM (VALUES (2, 'null', 2023), (3, 'null', 2024), (4, 'b', 2024))");
    assertThat(parquetFiles())
        .map(file -> folder.resolve("t").relativize(file.getParent()).toString())
        .containsExactly(
            "Kind=b/Year=2024",
            "Kind=null/Year=2023",
            "Kind=null/Year=2023",
            "Kind=null/Year=2024");
  }

  @Test
  void aCommitThatDiesHalfwayIsUnseenAndThenCleared() throws Exception {
    run(create("t"), "SELECT 'kept', 1");
    // What a coordinator leaves that is killed after moving one file, before counting its commit.
    Path kept = parquetFiles().get(0);
    Files.copy(kept, kept.resolveSibling(kept.getFileName().toString().replace("-1-0.", "-2-0.")));
    text(".stretto/writes-v1/dead/table", "t");
    text(".stretto/writes-v1/dead.lock", "");
    Files.copy(kept, file(".stretto/writes-v1/dead/0.0.0/data_1.parquet"));
    assertThat(rows("t")).containsExactly("kept|1");
    WriteHandle live = create("other");
    Written staged = stage(live, 0, "SELECT 'live', 1");
    connector.writer().abort(create("third"));
    assertThat(parquetFiles()).hasSize(2).contains(kept);
    connector.writer().commit(live, List.of(staged));
    assertThat(rows("other")).containsExactly("live|1");
    assertThat(folder.resolve(".stretto/writes-v1")).isEmptyDirectory();
  }

  @Test
  void aRestartClearsDeadWrites() throws Exception {
    run(create("t"), "SELECT 'kept', 1");
    Path staged = text(".stretto/writes-v1/dead/0.0.0/data_0.parquet", "half");
    open(folder, false).table(SCHEMA, "t");
    assertThat(staged).exists();
    open(folder, true).table(SCHEMA, "t");
    assertThat(staged).doesNotExist();
  }

  @Test
  void aCommitThatFailsHalfwayIsUndone() throws Exception {
    run(create("t", "n"), "SELECT 'kept', 1");
    text("t/n=3", "");
    assertThatThrownBy(() -> run(insert("t"), "FROM (VALUES ('a', 2), ('b', 3))"))
        .hasMessageContaining("n=3");
    assertThat(parquetFiles()).hasSize(1);
  }

  @Test
  void anInsertDoesNotLandInAnotherTableOfTheSameName() {
    run(create("t"), "SELECT 'old', 1");
    WriteHandle late = insert("t");
    connector.writer().dropTable(SCHEMA, "t");
    run(create("t"), "SELECT 'new', 1");
    assertThatThrownBy(() -> run(late, "SELECT 'late', 1")).hasMessageContaining("was dropped");
    assertThat(rows("t")).containsExactly("new|1");
  }

  @Test
  void dropDeletesOnlyWhatStrettoCreated() throws Exception {
    parquet("theirs/k=a/0.parquet", "SELECT 1 AS n");
    run(insert("theirs"), "SELECT 2, 'b'");
    assertThat(rows("theirs")).containsExactlyInAnyOrder("1|a", "2|b");
    text("file.csv", "a\n1\n");
    assertThatThrownBy(() -> connector.writer().dropTable(SCHEMA, "theirs"))
        .hasMessageContaining("did not create");
    assertThatThrownBy(() -> connector.writer().dropTable(SCHEMA, "file"))
        .hasMessageContaining("did not create");
    assertThatThrownBy(() -> insert("file")).hasMessageContaining("not a folder of Parquet");
    run(create("ours"), "SELECT 'a', 1");
    Path added = text("ours/_notes.txt", "mine");
    assertThatThrownBy(() -> connector.writer().dropTable(SCHEMA, "ours"))
        .hasMessageContaining("_notes.txt");
    Files.delete(added);
    connector.writer().dropTable(SCHEMA, "ours");
    assertThat(connector.tables(SCHEMA)).containsExactly("file", "theirs");
    assertThat(parquetFiles()).hasSize(2);
  }

  @Test
  void badDefinitionsAreRefusedBeforeAnyWork() throws Exception {
    for (String name : List.of("../t", "", ".stretto", "_t", "t.csv", "x".repeat(300))) {
      assertThatThrownBy(() -> create(name)).hasMessageContaining("cannot name a table");
    }
    assertThatThrownBy(() -> create("t", "missing")).hasMessageContaining("'missing'");
    assertThatThrownBy(() -> create("t", "k", "n")).hasMessageContaining("no other column");
    List<Column> interval = List.of(new Column("i", Type.array(Type.INTERVAL_DAY_TO_SECOND)));
    assertThatThrownBy(
            () -> connector.writer().beginCreate(query(), SCHEMA, "t", interval, List.of()))
        .hasMessageContaining("interval day to second");
    text("Taken.csv", "a\n1\n");
    assertThatThrownBy(() -> create("taken")).hasMessageContaining("already exists");
    assertThatThrownBy(() -> open(folder, false).writer()).hasMessageContaining("read-only");
  }

  @Test
  void viewsAreStored() {
    View view = new View("SELECT 1", "tpch", null);
    connector.writer().createView(SCHEMA, "a: view", new View("SELECT 0", null, null), false);
    assertThatThrownBy(() -> connector.writer().createView(SCHEMA, "a: view", view, false))
        .hasMessageContaining("already exists");
    assertThatThrownBy(() -> create("a: view")).hasMessageContaining("already exists");
    connector.writer().createView(SCHEMA, "a: view", view, true);
    assertThat(open(folder, false).view(SCHEMA, "a: view")).contains(view);
    assertThat(connector.tables(SCHEMA)).containsExactly("a: view");
    connector.writer().dropView(SCHEMA, "a: view");
    assertThatThrownBy(() -> connector.writer().dropView(SCHEMA, "a: view"))
        .hasMessageContaining("does not exist");
  }

  @Test
  void aLaterFormatIsRefused() throws Exception {
    run(create("t"), "SELECT 'a', 1");
    Path manifest = folder.resolve("t/_stretto.json");
    Files.writeString(
        manifest, Files.readString(manifest).replace("\"version\":1", "\"version\":2"));
    assertThatThrownBy(() -> table("t")).hasMessageContainingAll("_stretto.json", "version");
  }
}
