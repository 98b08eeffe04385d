package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Scans;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files large enough to be cut, whose rows must come back as DuckDB's own reader gives them. */
class LargeTextTest extends FolderTest {
  private static final int ROWS = 60_000;
  private static final String DIGEST = "SELECT sum(hash(t) >> 24) FROM t";
  private static final List<String> NOTES =
      List.of(
          "",
          "\"\"",
          "\"\"\"\"",
          "plain",
          " é漢 ",
          "\"a,b\"",
          "\"say \"\"hi\"\"\"",
          "\"~7,x,2.5,y~\"",
          "\"" + "~1,2,3,4".repeat(20) + "\"");

  /** A tilde stands for a line break. */
  private static String body(List<String> notes) {
    Random random = new Random(1);
    return IntStream.range(0, ROWS)
        .mapToObj(
            row ->
                String.join(
                    ",",
                    Integer.toString(row),
                    notes.get(random.nextInt(notes.size())),
                    random.nextBoolean() ? "" : "\"1,234.5\"",
                    "x".repeat(random.nextInt(150))))
        .collect(Collectors.joining("~"));
  }

  /** Compressed files are never cut. */
  private List<Split> writeBoth(String extension, String content) throws IOException {
    text("t." + extension, content);
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(file("whole." + extension + ".gz")))) {
      out.write(content.getBytes(StandardCharsets.UTF_8));
    }
    Scan scan = Scans.of(table("t"));
    List<Split> splits = Scans.splits(connector, scan);
    long digest =
        splits.stream()
            .mapToLong(split -> Long.parseLong(query(scan, List.of(split), DIGEST).get(0)))
            .sum();
    assertThat(query(Scans.of(table("whole")), DIGEST)).containsExactly(Long.toString(digest));
    return splits;
  }

  @Test
  void oneStreamTellsItsFilesApart() throws IOException {
    String rows = "day,rest\n" + ("1-Jan-2024," + "x".repeat(100) + "\n").repeat(ROWS);
    text("t/p=1/a.csv", rows);
    text("t/p=2/b.csv", rows + "31-Feb-2024,x\n");

    assertThat(
            query(Scans.of(table("t"), "p"), "SELECT out_0, count(*) FROM t GROUP BY 1 ORDER BY 1"))
        .containsExactly("1|60000", "2|60001");
    assertThatThrownBy(() -> rows("t", "day"))
        .hasMessageContainingAll("b.csv, line 60002", "31-Feb-2024");
  }

  @Test
  void tasksShareAJsonLinesFile() throws IOException {
    List<String> values =
        List.of(
            "\"It's\": \"a\\nb \\u00e9\", \"mixed\": 1.50, \"geo\": {\"Lat\": 1e2, \"tags\": [[1], null]}",
            "\"mixed\": {\"a\": [true]}, \"day\": \"2024-01-31\", \"geo\": null, \"x\": NaN",
            "\"It's\": \"\", \"mixed\": \"text\", \"geo\": {}, \"x\": 0.1234567890123456789");
    String rows =
        IntStream.range(0, ROWS)
            .mapToObj(row -> "{\"id\": " + row + ", " + values.get(row % values.size()) + "}\r\n")
            .collect(Collectors.joining());

    assertThat(writeBoth("jsonl", rows)).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @CsvSource({
    "'id,note,price,rest~', '~', false",
    "'\uFEFFTitle~~id,note,price,rest~', '~~', true",
    "'\uFEFF', '', false"
  })
  void tasksShareAFileWithQuotedLineBreaks(String before, String after, boolean crlf)
      throws IOException {
    List<Split> splits =
        writeBoth("csv", (before + body(NOTES) + after).replace("~", crlf ? "\r\n" : "\n"));

    Scan scan = Scans.of(table("t"));
    assertThat(splits).hasSizeGreaterThan(1);
    assertThat(
            splits.stream()
                .flatMap(split -> query(scan, List.of(split), "SELECT out_0 FROM t").stream())
                .toList())
        .isEqualTo(IntStream.range(0, ROWS).mapToObj(Integer::toString).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,5\" disk,,x~2,3\" disk,,y", "1,a,,x~~2,b,,y", ",,,"})
  void anIrregularFileIsLeftWhole(String rows) throws IOException {
    String content = "id,note,price,rest~" + body(List.of("plain")) + "~" + rows + "~3,c,,z~";

    assertThat(writeBoth("csv", content.replace("~", "\n"))).hasSize(1);
  }
}
