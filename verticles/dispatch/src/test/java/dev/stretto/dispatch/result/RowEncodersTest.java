package dev.stretto.dispatch.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.exchange.Pages;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RowEncodersTest {
  static Stream<Arguments> values() {
    return Stream.of(
        Arguments.of(Type.BOOLEAN, "true", "true", "true"),
        Arguments.of(
            Type.BIGINT, "-9223372036854775808", "-9223372036854775808", "-9223372036854775808"),
        Arguments.of(Type.DOUBLE, "1.0", "1.0", "1.0"),
        Arguments.of(Type.DOUBLE, "1.0E21", "1.0E21", "1.0E21"),
        Arguments.of(Type.DOUBLE, "-Infinity", "\"-Infinity\"", "-Infinity"),
        Arguments.of(Type.REAL, "0.1", "0.1", "0.1"),
        Arguments.of(Type.REAL, "NaN", "\"NaN\"", "NaN"),
        Arguments.of(Type.decimal(18, 10), "-0.0000000010", "\"-0.0000000010\"", "-0.0000000010"),
        Arguments.of(
            Type.decimal(38, 1),
            "-123456789012345678901234.5",
            "\"-123456789012345678901234.5\"",
            "-123456789012345678901234.5"),
        Arguments.of(Type.VARCHAR, "é\"\n,", "\"é\\\"\\n,\"", "\"é\"\"\n,\""),
        Arguments.of(Type.VARCHAR, "", "\"\"", "\"\""),
        Arguments.of(Type.VARCHAR, null, "null", ""),
        Arguments.of(Type.VARCHAR, "=1+1", "\"=1+1\"", "'=1+1"),
        Arguments.of(Type.VARCHAR, "-1.5", "\"-1.5\"", "-1.5"),
        Arguments.of(Type.fixedChar(3), "a", "\"a  \"", "a  "),
        Arguments.of(Type.VARBINARY, "00ff", "\"AP8=\"", "AP8="),
        Arguments.of(Type.DATE, "0001-01-01", "\"0001-01-01\"", "0001-01-01"),
        Arguments.of(Type.TIME, "03:04:05.006", "\"03:04:05.006\"", "03:04:05.006"),
        Arguments.of(
            Type.TIMESTAMP,
            "1969-12-31 23:59:59.999",
            "\"1969-12-31 23:59:59.999\"",
            "1969-12-31 23:59:59.999"));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueReadsTheSameFromALiteralAndFromAPage(
      Type type, String literal, String json, String csv) {
    List<Column> columns = List.of(new Column("c", type));
    List<List<Literal>> rows = List.of(List.of(new Literal(type, literal)));
    ArrowRows arrow = new ArrowRows(columns);
    byte[] page = page(Buffer.buffer(arrow.header()).appendBytes(arrow.literals(rows)).getBytes());
    JsonRows asJson = new JsonRows(columns, false);
    CsvRows asCsv = new CsvRows(columns, true);

    assertThat(List.of(asJson.literals(rows), asJson.page(page)))
        .map(RowEncodersTest::text)
        .containsOnly("[" + json + "]");
    assertThat(List.of(asCsv.literals(rows), asCsv.page(page)))
        .map(RowEncodersTest::text)
        .containsOnly(csv + "\n");
  }

  @Property(tries = 300, seed = "1")
  void decimalsAndDatesAreWrittenAsTheJdkWritesThem(
      @ForAll long digits,
      @ForAll @IntRange(max = 18) int scale,
      @ForAll @IntRange(min = -1_000_000, max = 4_000_000) int day) {
    String decimal = BigDecimal.valueOf(digits % 1_000_000_000_000_000_000L, scale).toPlainString();
    String date = LocalDate.ofEpochDay(day).toString();

    aValueReadsTheSameFromALiteralAndFromAPage(
        Type.decimal(18, scale), decimal, '"' + decimal + '"', decimal);
    aValueReadsTheSameFromALiteralAndFromAPage(Type.DATE, date, '"' + date + '"', date);
  }

  @Test
  void intervalsAndZonesAreWrittenAsClientsParseThem() {
    assertThat(ValueText.months(-14)).isEqualTo("-1-2");
    assertThat(ValueText.dayTime(-(3 * 86_400_000L + 14_706_007))).isEqualTo("-3 04:05:06.007");
    assertThat(ValueText.zonedTimestamp(0, ZoneId.of("Asia/Kolkata")))
        .isEqualTo("1970-01-01 05:30:00.000 Asia/Kolkata");
    assertThat(ValueText.withOffset("01:02:03.000 UTC")).isEqualTo("01:02:03.000+00:00");
  }

  private static byte[] page(byte[] stream) {
    try (ArrowReader reader = Pages.open(stream)) {
      reader.loadNextBatch();
      return Pages.write(reader.getVectorSchemaRoot());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(byte[] bytes) {
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
