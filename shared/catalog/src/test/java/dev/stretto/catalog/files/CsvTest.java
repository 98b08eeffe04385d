package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Scans;
import dev.stretto.model.plan.PlanNode.Scan;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends FolderTest {
  private static final String HEADER = "order_id,zip,price,day,note\n";
  private static final String BODY =
      "1,02134,1234.5,2024-01-31,\"a, b\"\n2,10001,0.25,2024-02-01,\n";
  private static final String CLEAN = HEADER + BODY;
  private static final List<String> ROWS =
      List.of("1|02134|1234.5|2024-01-31|a, b", "2|10001|0.25|2024-02-01|null");

  /** More than the head of a file, which is all that a sample has. */
  private static final String PAST_THE_HEAD =
      ("1,2024-01-02," + "x".repeat(1000) + "\n").repeat(2_500);

  static Stream<String> asPeopleSaveThem() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        HEADER.replace("\n", "\r\n") + BODY,
        HEADER + BODY.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\r\n,,,,\r\n"),
        CLEAN + "  \n",
        "Orders, all of them\n\n" + CLEAN,
        ("Orders,,,,\nExported:,2024-03-01,,,\n,,,,\n\n" + CLEAN).replace("\n", "\r\n"),
        "\n# from the shop\n" + CLEAN,
        " Order ID ,ZIP,Price,Day,Note\n" + BODY,
        ("\"order\nid\",zip,price,day,note\r\n" + BODY.replace("\n", "\r\n")),
        "order_id, zip, price, day, note\n1, 02134, 1234.5, 2024-01-31, \"a, b\"\n2, 10001, 0.25, 2024-02-01, \n",
        "sep=;\norder_id;zip;price;day;note\n1;02134;1.234,5;31.01.2024;a, b\n2;10001;0,25;01.02.2024;\n",
        "order_id\tzip\tprice\tday\tnote\n1\t02134\t1,234.50\t1/31/2024\ta, b\n2\t10001\t.25\t2/1/2024\t\n",
        CLEAN.replace("2024-01-31", "31/01/2024").replace("2024-02-01", "01/02/2024"),
        CLEAN.replace("2024-01-31", "31-JAN-2024").replace("2024-02-01", "\"February 1, 2024\""),
        CLEAN.replace("2024-01-31", "2024/1/31"));
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveThem")
  void givesTheCleanFilesAnswer(String content) throws Exception {
    text("t.csv", content);
    assertThat(columns("t"))
        .isEqualTo("order_id bigint, zip varchar, price double, day date, note varchar");
    assertThat(rows("t")).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          TRUE # false # boolean # true # false
          1 # NA # bigint # 1 # null
          US # NA # varchar # US # NA
          1 # 2.5 # double # 1.0 # 2.5
          1 # one # varchar # 1 # one
          1 # 12345678901234567890 # varchar # 1 # 12345678901234567890
          +4412345 # +4412346 # varchar # +4412345 # +4412346
          555 123 456 # 555 123 457 # varchar # 555 123 456 # 555 123 457
          192.168.100.200 # 192.168.100.201 # varchar # 192.168.100.200 # 192.168.100.201
          1.234 # 2.345 # double # 1.234 # 2.345
          (1.50) # 2.5- # double # -1.5 # -2.5
          (1) # (2) # varchar # (1) # (2)
          \u22121 # 2 # bigint # -1 # 2
          "1,234,567" # 8 # bigint # 1234567 # 8
          2024-02-30 # 2024-02-01 # varchar # 2024-02-30 # 2024-02-01
          2024-01-02T03:04:05.6789 # 2024-01-02 # timestamp # 2024-01-02 03:04:05.678 # 2024-01-02 00:00:00
          1/13/2024 3:04 PM # 1/2/2024 0:04:05.5 # timestamp # 2024-01-13 15:04:00 # 2024-01-02 00:04:05.5
          """)
  void aColumnsTypeHoldsEveryValue(
      String first, String second, String type, String firstRead, String secondRead)
      throws Exception {
    text("t.csv", "k,v\nx," + first + "\ny," + second + "\n");
    assertThat(columns("t")).isEqualTo("k varchar, v " + type);
    assertThat(rows("t", "v")).containsExactly(firstRead, secondRead);
  }

  @Test
  void quotedLineBreaksStayInTheirField() throws Exception {
    text("t.csv", "a,b\r\n1,\"x\ny \"\"z\"\"\"\r\n2,w\r\n");
    assertThat(rows("t")).containsExactlyInAnyOrder("1|x\ny \"z\"", "2|w");
  }

  @Test
  void anyQuotedTextComesBack() throws Exception {
    Random random = new Random(7);
    List<String> pieces =
        List.of("x", "y z", ",", ";", "\t", "|", "\"", "\n", "\r\n", "\\", "#", "'", "\u00e9", " ");
    for (int round = 0; round < 40; round++) {
      String delimiter = pieces.get(2 + random.nextInt(4));
      String newline = random.nextBoolean() ? "\n" : "\r\n";
      StringBuilder content = new StringBuilder(String.join(delimiter, "id", "a", "b") + newline);
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 1 + round % 6; row++) {
        List<String> cells =
            Stream.generate(
                    () ->
                        random
                            .ints(1 + random.nextInt(4), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining()))
                .limit(2)
                .toList();
        expected.add(row + "|" + String.join("|", cells));
        content.append(row);
        cells.forEach(cell -> content.append(delimiter + '"' + cell.replace("\"", "\"\"") + '"'));
        content.append(newline);
      }
      text(round + ".csv", content.toString());
      assertThat(rows(Integer.toString(round))).as(content.toString()).isEqualTo(expected);
    }
  }

  @Test
  void backslashEscapesAreAnOption() throws Exception {
    text("t.csv", "a,b\n1,\"say \\\"hi\\\" now\"\n");
    assertThatThrownBy(() -> rows("t")).hasMessageContaining("t.csv, line 2");
    text("_t.options.json", "{\"version\": 1, \"backslash_escapes\": true}");
    assertThat(rows("t")).containsExactly("1|say \"hi\" now");
  }

  @Test
  void lineEndingsThatChangeLateAreNotMisread() throws Exception {
    String first = "n,day,note\n" + PAST_THE_HEAD;
    String late = "2,2024-01-03,y\n3,2024-01-03,z\n";
    text("a.csv", first + late.replace("\n", "\r\n"));
    text("b.csv", first.replace("\n", "\r\n") + late);
    for (String name : List.of("a", "b")) {
      String query = "SELECT count(*), max(out_2) FROM t";
      assertThat(query(Scans.of(table(name)), query)).containsExactly("2502|z");
      sample(name);
      assertThatThrownBy(() -> query(Scans.of(table(name)), query))
          .hasMessageContaining(name + ".csv");
    }
  }

  @Test
  void theLastRowsCountTowardTheTypes() throws Exception {
    text("t.csv", "\uFEFFn,day,note\n" + PAST_THE_HEAD + "1.5,2024-01-02 10:00,x\n");
    text("u.csv", "n,day,note\n" + PAST_THE_HEAD + "007,2023-02-29,x\n");
    assertThat(columns("t")).isEqualTo("n double, day timestamp, note varchar");
    assertThat(rows("t", "n", "day")).hasSize(2501).contains("1.5|2024-01-02 10:00:00");
    assertThat(rows("u", "n", "day")).contains("007|2023-02-29", "1|2024-01-02");
  }

  @Test
  void blankRowsFarFromEitherEndAreSkipped() throws Exception {
    text("t.csv", "n,day,note\n" + PAST_THE_HEAD + ",,\n , ,\n" + PAST_THE_HEAD);
    String counts = "SELECT count(*), sum(out_0) FROM t";
    assertThat(query(Scans.of(table("t"), "n"), counts)).containsExactly("5000|5000");
    sample("t");
    assertThat(query(Scans.of(table("t"), "n"), counts)).containsExactly("5000|5000");
  }

  @Test
  void lateFaultsNameTheirLine() throws Exception {
    String start = "n,day,note\n" + PAST_THE_HEAD;
    for (String late :
        List.of("n,day,note\n1,,\n", "Total,,\n", "1,2\n", "1,,\"open\n", "1,,\0\n")) {
      text("t.csv", start + late);
      assertThatThrownBy(() -> table("t"), late).hasMessageContaining("t.csv, line 2502");
    }
    Files.writeString(file("t.csv"), start + "1,,caf\u00e9\n", StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> table("t")).hasMessageContainingAll("t.csv, line 2502", "UTF-8");
    text("u.csv", start + start);
    sample("u");
    assertThatThrownBy(() -> rows("u", "note"))
        .hasMessageContainingAll("u.csv", "header is repeated");
  }

  @Test
  void strayQuotesInTsvDoNotSwallowRows() throws Exception {
    text("t/a.tsv", "item\tsize\tat\nbolt\t\"3\t\nnut\t2\"\t2024-01-01 10:00:00 UTC\n");
    text("t/README.txt", "Sizes are in inches.");
    assertThatThrownBy(() -> table("t")).hasMessageContainingAll("a.tsv, line 2", "\"quote\"");
    text("_t.options.json", "{\"version\": 1, \"quote\": \"\"}");
    assertThat(columns("t")).endsWith("at timestamp with time zone");
    assertThat(query(Scans.of(table("t"), "size", "at"), "SELECT out_0, out_1 IS NULL FROM t"))
        .containsExactlyInAnyOrder("\"3|true", "2\"|false");
  }

  @Test
  void aFirstRowOfDataIsKept() throws Exception {
    text("t.csv", "1,a\n2,b\n");
    text("header.csv", "a,b,A");
    text("years.csv", "country,2023,2024\nFR,5,6\n");
    assertThat(columns("t")).isEqualTo("_col0 bigint, _col1 varchar");
    assertThat(rows("t")).containsExactlyInAnyOrder("1|a", "2|b");
    assertThat(columns("header")).isEqualTo("a varchar, b varchar, a_2 varchar");
    assertThat(rows("header")).isEmpty();
    assertThatThrownBy(() -> table("years"))
        .hasMessageContainingAll("years.csv, line 1", "header_line");
    text("_years.options.json", "{\"version\": 1, \"header_line\": 1}");
    assertThat(rows("years", "2024")).containsExactly("6");
  }

  @Test
  void ambiguousValuesAreNotGuessed() throws Exception {
    text("t.csv", "id;day;amount\n1;01/02/2024;1.234\n");
    assertThat(rows("t", "id")).containsExactly("1");
    assertThatThrownBy(() -> rows("t", "day"))
        .hasMessageContainingAll("t.csv", "'01/02/2024' on line 2", "day_first");
    assertThatThrownBy(() -> rows("t", "amount"))
        .hasMessageContainingAll("t.csv", "'1.234' on line 2", "decimal_comma");
    text("_t.options.json", "{\"version\": 1, \"day_first\": true, \"decimal_comma\": true}");
    assertThat(rows("t")).containsExactly("1|2024-02-01|1234");
    text("_t.options.json", "{\"version\": 1, \"dayfirst\": true}");
    assertThatThrownBy(() -> table("t")).hasMessageContainingAll("_t.options.json", "dayfirst");
  }

  @Test
  void aBrokenLineIsNamed() throws Exception {
    Map<String, String> causes =
        Map.of(
            "3,x\n",
            "expected 5 fields",
            "3,1,2,2024-01-01,a,b\n",
            "found 6",
            "3,1,2,2024-01-01,\"open\n4,1,2,2024-01-01,x\n",
            "never closed",
            HEADER,
            "header is repeated",
            "3,1,2,2024-01-01,caf\u00e9\n",
            "not UTF-8");
    for (Map.Entry<String, String> cause : causes.entrySet()) {
      Files.writeString(file("t.csv"), CLEAN + cause.getKey(), StandardCharsets.ISO_8859_1);
      assertThatThrownBy(() -> open(folder, false).table(SCHEMA, "t"))
          .hasMessageContainingAll("t.csv, line 4", cause.getValue());
    }
  }

  @Test
  void unitsAndTotalsAreNotTakenForData() throws Exception {
    text("units.csv", HEADER + ",,EUR,,\n" + BODY + BODY);
    text("totals.csv", CLEAN + "Total,,1234.75,,\n");
    text("regions.csv", "region,n\nNorth,1\nTotal,1\n");
    assertThatThrownBy(() -> table("units")).hasMessageContainingAll("units.csv, line 2", "'EUR'");
    assertThatThrownBy(() -> table("totals"))
        .hasMessageContainingAll("totals.csv, line 4", "'Total'");
    assertThat(rows("regions")).hasSize(2);
    text("_totals.options.json", "{\"version\": 1, \"types\": {\"order_id\": \"varchar\"}}");
    assertThat(rows("totals", "order_id")).containsExactlyInAnyOrder("1", "2", "Total");
  }

  @Test
  void aLoneColumnKeepsItsBarsAndItsFirstRow() throws Exception {
    text("t.csv", "tags\na|b\n\nc|d\n");
    assertThat(rows("t", "tags")).containsExactlyInAnyOrder("a|b", "c|d");
  }

  @Test
  void aLateChangeOfTypeWidensASmallFilesColumn() throws Exception {
    text("t.csv", "n,m\n" + "1,1\n".repeat(50_000) + "007,1.5\n");
    assertThat(columns("t")).isEqualTo("n varchar, m double");
    assertThat(query(Scans.of(table("t")), "SELECT min(out_0), sum(out_1) FROM t"))
        .containsExactly("007|50001.5");
  }

  @Test
  void aValuePastTheSampleIsNeverRoundedOrCut() throws Exception {
    sample("t");
    sample("u");
    text("t.csv", "n,day,note\n" + PAST_THE_HEAD + ",,\n1.5,2024-01-02 10:00,x\n");
    assertThatThrownBy(() -> rows("t", "n"))
        .hasMessageContainingAll("t.csv, line 2503", "'1.5'", "bigint");
    assertThatThrownBy(() -> rows("t", "day")).hasMessageContainingAll("t.csv, line 2503", "date");
    text("_t.options.json", "{\"version\": 1, \"sample\": true, \"types\": {\"n\": \"double\"}}");
    assertThat(query(Scans.of(table("t"), "n"), "SELECT count(*), sum(out_0) FROM t"))
        .containsExactly("2501|2501.5");
    text("u.csv", "n,day,note\n" + PAST_THE_HEAD + "1,2\n");
    assertThatThrownBy(() -> rows("u", "n"))
        .hasMessageContainingAll("u.csv, line 2502", "Expected Number of Columns: 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "+44", "1_000", "12345678901234567891", "\"1,5\"", "x"})
  void aCodePastTheSampleIsNeverTakenForAFraction(String late) throws Exception {
    sample("t");
    text("t.csv", "n,day,note\n0.5,,\n" + PAST_THE_HEAD + late + ",,\n");
    assertThatThrownBy(() -> rows("t", "n")).hasMessageContainingAll("t.csv, line 2503", "double");
  }

  @Test
  void aFoldersFilesShareOneSchema() throws Exception {
    text("t/1.csv", "id,price,day\n1,2,01/02/2024\n");
    text("t/2.csv", "day,id,price,extra\n13/02/2024,2,2.5,x\n");
    text("t/3.csv", "id;price\nthree;3,5\n");
    text("t/4.csv", "\n");
    assertThat(columns("t")).isEqualTo("id varchar, price double, day date, extra varchar");
    assertThat(rows("t"))
        .containsExactlyInAnyOrder(
            "1|2.0|2024-02-01|null", "2|2.5|2024-02-13|x", "three|3.5|null|null");
  }

  @Test
  void compressedFilesReadAlike() throws Exception {
    compress(new GZIPOutputStream(Files.newOutputStream(file("a.csv.gz"))), CLEAN);
    compress(new ZstdOutputStream(Files.newOutputStream(file("b.CSV.zst"))), CLEAN);
    assertThat(rows("a")).isEqualTo(ROWS);
    assertThat(rows("b")).isEqualTo(ROWS);
  }

  @Test
  void aCompressedFileThatIsCutShortFails() throws Exception {
    Path file = file("t.csv.gz");
    compress(
        new GZIPOutputStream(Files.newOutputStream(file)),
        "note\n" + ("x".repeat(1000) + "\n").repeat(4_000));
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 20));
    assertThatThrownBy(() -> table("t")).hasMessageContaining("t.csv.gz");
    sample("t");
    Scan scan = Scans.of(table("t"));
    assertThatThrownBy(() -> query(scan, "SELECT count(*) FROM t"))
        .hasMessageContaining("t.csv.gz");
  }

  private static void compress(OutputStream out, String content) throws IOException {
    try (out) {
      out.write(content.getBytes(StandardCharsets.UTF_8));
    }
  }
}
