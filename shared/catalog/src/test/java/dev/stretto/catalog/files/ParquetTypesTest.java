package dev.stretto.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.catalog.Scans;
import dev.stretto.engine.type.SqlText;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.plan.PlanNode.Scan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTypesTest extends FolderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          (-1)::TINYINT # tinyint # -1
          255::UTINYINT # smallint # 255
          4294967295::UINTEGER # bigint # 4294967295
          18446744073709551615::UBIGINT # decimal(20,0) # 18446744073709551615
          1.5::FLOAT # real # 1.5
          -1.25::DECIMAL(30, 2) # decimal(30,2) # -1.25
          'ab'::BLOB # varbinary # ab
          '{"a": 1}'::JSON # varchar # {"a": 1}
          '00000000-0000-0000-0000-0000000000AB'::UUID # uuid # 00000000-0000-0000-0000-0000000000ab
          TIME '01:02:03.456789' # time # 01:02:03.456
          TIMESTAMP '1960-01-02 03:04:05.678999' # timestamp # 1960-01-02 03:04:05.678
          TIMESTAMP_NS '2020-01-02 03:04:05.678999999' # timestamp # 2020-01-02 03:04:05.678
          [[1, NULL], NULL, []] # array(array(integer)) # [[1, NULL], NULL, []]
          MAP {'k': [255::UTINYINT]} # map(varchar,array(smallint)) # {k=[255]}
          [{A: 1}, NULL] # array(row("a" integer)) # [{'f0': 1}, NULL]
          MAP {1: {x: [{y: 'z'}]}} # map(integer,row("x" array(row("y" varchar)))) # {1={'f0': [{'f0': z}]}}
          """)
  void valuesHaveTheEnginesForm(String value, String type, String text) throws Exception {
    parquet("t.parquet", "SELECT " + value + " AS v");
    assertThat(columns("t")).isEqualTo("v " + type);
    assertThat(rows("t")).containsExactly(text);
    Scan scan = Scans.of(table("t"));
    String wanted = SqlText.cast("NULL", scan.outputs().get(0).type());
    assertThat(query(scan, "SELECT typeof(out_0) = typeof(" + wanted + ") FROM t"))
        .containsExactly("true");
  }

  @Test
  void instantsAreInUtc() throws Exception {
    parquet("t.parquet", "SELECT TIMESTAMPTZ '1970-01-01 01:00:00.001999+01' AS v");
    assertThat(columns("t")).isEqualTo("v timestamp with time zone");
    assertThat(query(Scans.of(table("t")), "SELECT " + Zoned.millis("out_0") + " FROM t"))
        .containsExactly("1");
  }

  @Test
  void anUnsupportedColumnLeavesTheOthersReadable() throws Exception {
    parquet("t.parquet", "SELECT 1 AS a, INTERVAL 1 DAY AS v");
    assertThat(rows("t", "a")).containsExactly("1");
    assertThatThrownBy(() -> rows("t")).hasMessageContainingAll("'v'", "INTERVAL");
  }

  @Test
  void int96IsATimestamp() throws Exception {
    int julianDayOf2000 = 2_451_545;
    byte[] value =
        ByteBuffer.allocate(12)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(3_600_123_456_789L)
            .putInt(julianDayOf2000)
            .array();
    Files.write(file("t.parquet"), oneInt96(value));
    assertThat(columns("t")).isEqualTo("v timestamp");
    assertThat(rows("t")).containsExactly("2000-01-01 01:00:00.123");
  }

  /** DuckDB cannot write this type. */
  private static byte[] oneInt96(byte[] value) throws IOException {
    org.apache.parquet.format.Type int96 = org.apache.parquet.format.Type.INT96;
    byte[] magic = "PAR1".getBytes(StandardCharsets.US_ASCII);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(magic);
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, value.length, value.length)
            .setData_page_header(new DataPageHeader(1, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        out);
    out.write(value);
    int footer = out.size();
    int size = footer - magic.length;
    ColumnMetaData chunk =
        new ColumnMetaData(
            int96,
            List.of(Encoding.PLAIN),
            List.of("v"),
            CompressionCodec.UNCOMPRESSED,
            1,
            size,
            size,
            magic.length);
    List<SchemaElement> schema =
        List.of(
            new SchemaElement("root").setNum_children(1),
            new SchemaElement("v").setType(int96).setRepetition_type(FieldRepetitionType.REQUIRED));
    Util.writeFileMetaData(
        new FileMetaData(
            1,
            schema,
            1,
            List.of(new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, 1))),
        out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - footer).array());
    out.write(magic);
    return out.toByteArray();
  }
}
