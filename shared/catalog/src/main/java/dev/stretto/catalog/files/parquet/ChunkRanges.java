package dev.stretto.catalog.files.parquet;

import dev.stretto.catalog.Range;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.model.type.Type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Decodes the lowest and highest value of a column chunk, where they can be trusted. */
final class ChunkRanges {
  private ChunkRanges() {}

  static @Nullable Range of(Statistics statistics, SchemaElement element, Stored column) {
    boolean current = statistics.isSetMin_value() && statistics.isSetMax_value();
    // The older fields were sorted as signed whatever the type, so they suit only plain numbers.
    boolean usable =
        current
            || (statistics.isSetMin()
                && statistics.isSetMax()
                && !isBytes(element)
                && column.decoder() != ParquetDecoder.CAST);
    if (!usable || element.getType() == Type.INT96) {
      return null;
    }
    byte[] min = current ? statistics.getMin_value() : statistics.getMin();
    byte[] max = current ? statistics.getMax_value() : statistics.getMax();
    if (column.type().isText()) {
      return Arrays.compareUnsigned(min, max) <= 0 ? new Range.Texts(min, max) : null;
    }
    BigDecimal low = point(min, element, column);
    BigDecimal high = point(max, element, column);
    return low == null || high == null || low.compareTo(high) > 0
        ? null
        : new Range.Points(low, high);
  }

  private static boolean isBytes(SchemaElement element) {
    return element.getType() == Type.BYTE_ARRAY || element.getType() == Type.FIXED_LEN_BYTE_ARRAY;
  }

  private static @Nullable BigDecimal point(byte[] bytes, SchemaElement element, Stored column) {
    if (isBytes(element)) {
      return column.type().is(Kind.DECIMAL) && bytes.length > 0
          ? new BigDecimal(new BigInteger(bytes), column.type().scale())
          : null;
    }
    if (bytes.length != Integer.BYTES && bytes.length != Long.BYTES) {
      return null;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    boolean wide = bytes.length == Long.BYTES;
    if (element.getType() == Type.FLOAT || element.getType() == Type.DOUBLE) {
      double value = wide ? buffer.getDouble() : buffer.getFloat();
      return Double.isFinite(value) ? new BigDecimal(value) : null;
    }
    long value = wide ? buffer.getLong() : buffer.getInt();
    return switch (column.type().kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, DATE ->
          // An unsigned value in the upper half of its range looks negative.
          value < 0 && column.decoder() == ParquetDecoder.CAST
              ? null
              : BigDecimal.valueOf(value, column.type().scale());
      case TIMESTAMP -> millis(value, column);
      default -> null;
    };
  }

  private static BigDecimal millis(long value, Stored column) {
    // DuckDB drops nanoseconds by rounding toward zero, before microseconds are floored.
    long micros = column.decoder() == ParquetDecoder.NANOS ? value / 1000 : value;
    return column.decoder() == ParquetDecoder.SAME
        ? BigDecimal.valueOf(value)
        : BigDecimal.valueOf(micros, 3).setScale(0, RoundingMode.FLOOR);
  }
}
