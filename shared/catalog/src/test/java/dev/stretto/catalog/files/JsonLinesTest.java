package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Scans;
import dev.stretto.engine.type.SqlText;
import dev.stretto.engine.type.Zoned;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JsonLinesTest extends FolderTest {
  private static final String FIRST =
      "{\"Id\": 1, \"zip\": \"02134\", \"day\": \"2024-01-31\", \"tags\": [{\"n\": 1}]}";
  private static final String SECOND =
      "{\"zip\": \"7\", \"Id\": 2, \"tags\": [{\"n\": 2.5, \"it's\": true}], \"late\": null}";

  static Stream<String> asPeopleSaveThem() {
    return Stream.of(
        FIRST + "\n" + SECOND + "\n",
        "\uFEFF" + FIRST + "\r\n\r\n" + SECOND,
        "[" + FIRST + ",\n" + SECOND + "]",
        (FIRST + SECOND).replace(",", ",\n  "));
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveThem")
  void keysBecomeColumns(String content) throws Exception {
    text("t.jsonl", content);
    assertThat(columns("t"))
        .isEqualTo(
            "id bigint, zip varchar, day date, tags array(row(\"n\" double,\"it's\" boolean)), late varchar");
    assertThat(rows("t"))
        .containsExactly(
            "1|02134|2024-01-31|[{'f0': 1.0, 'f1': NULL}]|null",
            "2|7|null|[{'f0': 2.5, 'f1': true}]|null");
  }

  @Test
  void valuesOfSeveralKindsStayText() throws Exception {
    text("t/1.json", "{\"a\": 1, \"b\": {\"x\": 1}, \"c\": 123456789012345678901234567890}\n");
    text("t/2.json", "{\"a\": \"one\", \"b\": [2], \"d\": {}}\n");
    assertThat(columns("t")).isEqualTo("a varchar, b varchar, c varchar, d varchar");
    assertThat(rows("t"))
        .containsExactlyInAnyOrder(
            "1|{\"x\":1}|123456789012345678901234567890|null", "one|[2]|null|{}");
  }

  @Test
  void compressedFilesReadAlike() throws Exception {
    for (String name : List.of("t/a.jsonl.gz", "t/b.jsonl.zst")) {
      Scans.execute(
          engine,
          "COPY (FROM range(1000)) TO " + SqlText.string(file(name).toString()) + " (FORMAT json)");
    }
    assertThat(query(Scans.of(table("t")), "SELECT sum(out_0) FROM t")).containsExactly("999000");
    Path cut = file("t/b.jsonl.zst");
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), (int) Files.size(cut) - 9));
    assertThatThrownBy(() -> rows("t")).hasMessageContaining("b.jsonl.zst");
  }

  @Test
  void offsetsMakeInstants() throws Exception {
    text(
        "t.jsonl",
        "{\"at\": \"1970-01-01T01:00:00.0019+01:00\"}\n{\"at\": \"1970-01-01T00:00:02Z\"}\n");
    assertThat(columns("t")).isEqualTo("at timestamp with time zone");
    assertThat(query(Scans.of(table("t")), "SELECT " + Zoned.millis("out_0") + " FROM t"))
        .containsExactlyInAnyOrder("1", "2000");
  }

  @Test
  void aBrokenLineIsNamed() throws Exception {
    text("cut.jsonl", FIRST + "\n{\"a\": ");
    text("scalar.jsonl", FIRST + "\n5\n");
    text("twice.jsonl", FIRST + "\n{\"a\": 1, \"a\": 2}\n");
    for (String name : List.of("cut", "scalar", "twice")) {
      assertThatThrownBy(() -> table(name)).hasMessageContaining(name + ".jsonl, line 2");
    }
    text("cases.jsonl", "{\"a\": 1}\n{\"A\": 2}\n");
    assertThatThrownBy(() -> table("cases"))
        .hasMessageContainingAll("cases.jsonl", "differ only in case");
  }

  @Test
  void lateKeysAndValuesCount() throws Exception {
    text(
        "t.jsonl",
        ("{\"n\": [1], \"m\": 1, \"o\": {\"pad\": \"" + "x".repeat(1000) + "\"}}\n").repeat(2_500)
            + "{\"n\": [1.5], \"m\": \"\", \"o\": {\"b\": 2}, \"late\": true}\n");
    assertThat(columns("t"))
        .startsWith("n array(double), m bigint, o row(")
        .endsWith(" bigint), late boolean");
    assertThat(rows("t", "n", "m", "late")).hasSize(2501).contains("[1.5]|null|true");
    sample("t");
    assertThatThrownBy(() -> rows("t", "n"))
        .hasMessageContainingAll("t.jsonl, line 2501", "'1.5'", "bigint");
  }
}
