package dev.stretto.worker.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.engine.instance.Engine;
import dev.stretto.engine.instance.Lease;
import dev.stretto.exchange.Pages;
import dev.stretto.exchange.page.Coalescer;
import dev.stretto.exchange.page.OrderedMerge;
import dev.stretto.exchange.page.PageFormat;
import dev.stretto.exchange.page.PageStream;
import dev.stretto.exchange.page.Partitioner;
import dev.stretto.exchange.page.RowOrder;
import dev.stretto.exchange.page.Summary;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the exchange's own handling of Arrow buffers on what DuckDB really exports. */
class ExchangeTypesTest {
  private static final Symbol VALUE = new Symbol("v", Type.UNKNOWN);
  private static final Symbol ROW_NUMBER = new Symbol("i", Type.BIGINT);

  private static Engine engine;

  @BeforeAll
  static void open(@TempDir Path folder) {
    engine = new Engine(256 << 20, folder);
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  /** Expressions of h, which runs from -100 to 99 in no order. */
  static Stream<String> values() {
    return Stream.of(
        "h > 0",
        "h::TINYINT",
        "(h * 300)::SMALLINT",
        "(h * 70000)::INTEGER",
        "h * 90000000000",
        "(h / 7)::FLOAT",
        "['nan', 'inf', '-inf', '-0.0', '0.0', '1.5', '-2'][abs(h) % 7 + 1]::DOUBLE",
        "(h / 8)::DECIMAL(5, 2)",
        "h::DECIMAL(38, 0) * 10000000000000000001::DECIMAL(20, 0)",
        "repeat(['a', 'z', 'é', '\uFFFD', '😀'][abs(h) % 5 + 1], abs(h) % 23)",
        "unhex(hex(h))",
        "DATE '1970-01-01' + h::INTEGER",
        "TIME '12:00:00' + to_seconds(h)",
        "TIMESTAMP '1970-01-01' + to_hours(h)",
        "to_days((i % 3)::INTEGER) + to_hours(abs(h))",
        "NULL::BOOLEAN",
        "[]::VARCHAR[]",
        "list_transform(range(abs(h) % 4), lambda x: nullif((x + h) % 3, 0))",
        "[[h::VARCHAR, NULL], NULL, []][1 : abs(h) % 4]",
        "{f0: nullif(h % 3, 1), f1: {f0: h > 50, f1: [h / 2]}}",
        "MAP {h::VARCHAR: [{f0: h::DECIMAL(9, 1)}], 'k': NULL}");
  }

  private static String rowsOf(String value, int count) {
    return "SELECT CASE WHEN hash(i) % 9 > 0 THEN "
        + value
        + " END AS v, i"
        + " FROM (SELECT i, (hash(i, 1) % 200)::BIGINT - 100 AS h FROM range("
        + count
        + ") t(i))";
  }

  @ParameterizedTest
  @MethodSource("values")
  void hashingAndCoalescingKeepEveryRow(String value) throws Exception {
    String rows = rowsOf(value, 1500);
    List<Deque<byte[]>> buckets =
        write("SELECT *, (i % 3)::INTEGER FROM (" + rows + ")", 4, List.of(), 400);

    for (int bucket = 0; bucket < 3; bucket++) {
      assertThat(text(buckets.get(bucket)::poll))
          .isEqualTo(text(rows + " WHERE i % 3 = " + bucket));
    }
    assertThat(buckets.get(3)).isEmpty();

    Deque<byte[]> small = write(rows, 1, List.of(), 99).get(0);
    assertThat(text(new Coalescer(PageFormat.of(small.element()), small::poll, small::poll)))
        .isEqualTo(text(rows));
  }

  @ParameterizedTest
  @MethodSource("values")
  void mergingAgreesWithSorting(String value) throws Exception {
    for (boolean descending : List.of(false, true)) {
      for (boolean nullsFirst : List.of(false, true)) {
        String order =
            " ORDER BY v "
                + (descending ? "DESC" : "ASC")
                + (nullsFirst ? " NULLS FIRST" : " NULLS LAST")
                + ", i";
        List<Deque<byte[]>> runs = new ArrayList<>();
        for (int run = 0; run < 3; run++) {
          runs.add(
              write(rowsOf(value, 300) + " WHERE i % 3 = " + run + order, 1, List.of(), 32).get(0));
        }
        RowOrder rowOrder =
            new RowOrder(
                List.of(VALUE, ROW_NUMBER),
                List.of(
                    new SortKey(VALUE, descending, nullsFirst),
                    new SortKey(ROW_NUMBER, false, false)));
        PageStream merged =
            new OrderedMerge(
                PageFormat.of(runs.get(0).element()),
                rowOrder,
                runs.stream().<PageStream>map(run -> run::poll).toList());
        assertThat(text(merged)).isEqualTo(text(rowsOf(value, 300) + order));
      }
    }
  }

  @Test
  void pagesAreNeitherTinyNorHuge() throws Exception {
    List<Deque<byte[]>> buckets =
        write(
            "SELECT i, i, (hash(i) % 64)::INTEGER FROM range(2000000) t(i)", 64, List.of(), 32768);
    for (Deque<byte[]> bucket : buckets) {
      bucket.removeLast();
      assertThat(bucket)
          .isNotEmpty()
          .allSatisfy(page -> assertThat(page.length).isBetween(100_000, 300_000));
    }
    Deque<byte[]> wide =
        write("SELECT repeat('x', 5000) FROM range(3000)", 1, List.of(), 8192).get(0);
    assertThat(wide).allSatisfy(page -> assertThat(page.length).isLessThan(1 << 20));
    assertThat(wide.stream().mapToInt(PageFormat::rows).sum()).isEqualTo(3000);
  }

  @Test
  void aFewLargeRowsGetPagesOfTheirOwnAndAnEnormousOneIsRefused() throws Exception {
    String uneven =
        "SELECT [repeat('x', CASE WHEN i < 9 THEN 1000000 ELSE 0 END)] FROM range(5000) t(i)";
    assertThat(write(uneven, 1, List.of(), 8192).get(0))
        .allSatisfy(page -> assertThat(page.length).isLessThan(1 << 20));
    assertThatThrownBy(
            () -> write("SELECT repeat('x', 70000000 + i) FROM range(1) t(i)", 1, List.of(), 8192))
        .hasMessageStartingWith("A row of 66.8MB is larger than");
  }

  @Test
  void summariesBoundTheValuesAndListThemWhenFew() throws Exception {
    assertThat(summary(Type.INTEGER, "unnest([7, NULL, -2, 7])"))
        .isEqualTo(domain(Type.INTEGER, true, "-2", "7"));
    assertThat(summary(Type.DATE, "unnest([DATE '2020-01-31', DATE '1969-01-01'])"))
        .isEqualTo(domain(Type.DATE, false, "1969-01-01", "2020-01-31"));
    assertThat(summary(Type.VARCHAR, "unnest(['é', '', 'z'])"))
        .isEqualTo(domain(Type.VARCHAR, false, "", "z", "é"));
    assertThat(summary(Type.BIGINT, "unnest(range(1000))"))
        .isEqualTo(
            new Domain(
                new Literal(Type.BIGINT, "0"), new Literal(Type.BIGINT, "999"), null, false));
    assertThat(summary(Type.DATE, "DATE '2020-01-01' WHERE false"))
        .isEqualTo(new Domain(null, null, List.of(), false));
    Domain anything = new Domain(null, null, null, true);
    assertThat(summary(Type.VARCHAR, "unnest([repeat('x', 1000), 'a'])")).isEqualTo(anything);
    assertThat(summary(Type.DOUBLE, "1e0")).isEqualTo(anything);
  }

  private static Domain domain(Type type, boolean nullAllowed, String... sorted) {
    List<Literal> values = Stream.of(sorted).map(text -> new Literal(type, text)).toList();
    return new Domain(values.get(0), values.get(values.size() - 1), values, nullAllowed);
  }

  private static Domain summary(Type type, String values) throws Exception {
    Summary summary = Summary.of(0, type);
    write("SELECT " + values, 1, List.of(summary), 2);
    return summary.domain();
  }

  private static List<Deque<byte[]>> write(
      String sql, int count, List<Summary> summaries, int batchRows) throws Exception {
    List<Deque<byte[]>> buckets =
        Stream.<Deque<byte[]>>generate(ArrayDeque::new).limit(count).toList();
    OutputLayout layout =
        new OutputLayout(count > 1 ? List.of(VALUE) : List.of(), count, List.of());
    export(
        sql,
        batchRows,
        reader -> {
          VectorSchemaRoot root = reader.getVectorSchemaRoot();
          Partitioner partitioner =
              new Partitioner(
                  root.getSchema(),
                  layout,
                  summaries,
                  (bucket, page) -> buckets.get(bucket).add(page));
          while (reader.loadNextBatch()) {
            partitioner.write(root);
          }
          partitioner.flush();
        });
    return buckets;
  }

  private static List<String> text(String sql) throws Exception {
    List<String> lines = new ArrayList<>();
    export(sql, 8192, reader -> addLines(reader, lines));
    return lines;
  }

  /** Through Arrow's own stream reader, so that pages are proved to be standard. */
  private static List<String> text(PageStream pages) throws IOException {
    List<String> lines = new ArrayList<>();
    for (byte[] page = pages.next(); page != null; page = pages.next()) {
      try (ArrowReader reader = Pages.open(page)) {
        addLines(reader, lines);
      }
    }
    return lines;
  }

  private static void addLines(ArrowReader reader, List<String> lines) throws IOException {
    while (reader.loadNextBatch()) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      for (int row = 0; row < root.getRowCount(); row++) {
        Object value = root.getVector(0).getObject(row);
        lines.add(Arrays.deepToString(new Object[] {value, root.getVector(1).getObject(row)}));
      }
    }
  }

  private interface Use {
    void of(ArrowReader reader) throws IOException;
  }

  private static void export(String sql, int batchRows, Use use) throws Exception {
    try (Lease lease = engine.connect();
        Statement statement = lease.connection().createStatement();
        DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery(sql);
        ArrowReader reader = (ArrowReader) rows.arrowExportStream(Pages.ALLOCATOR, batchRows)) {
      use.of(reader);
    }
  }
}
