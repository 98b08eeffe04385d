package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files large enough to be cut, whose rows must come back as DuckDB's own reader gives them. */
class LargeCsvTest extends FolderTest {
  private static final int ROWS = 60_000;
  private static final String DIGEST = "SELECT count(*), sum(hash(COLUMNS(*), out_0)) FROM t";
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
  private List<Split> writeBoth(String content) throws IOException {
    text("t.csv", content);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file("whole.csv.gz")))) {
      out.write(content.getBytes(StandardCharsets.UTF_8));
    }
    assertThat(query(Scans.of(table("t")), DIGEST))
        .isEqualTo(query(Scans.of(table("whole")), DIGEST));
    return Scans.splits(connector, Scans.of(table("t")));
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
        writeBoth((before + body(NOTES) + after).replace("~", crlf ? "\r\n" : "\n"));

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

    assertThat(writeBoth(content.replace("~", "\n"))).hasSize(1);
  }
}
