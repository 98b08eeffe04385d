package dev.stretto.dispatch.result;

import dev.stretto.engine.type.IpAddresses;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Base64;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VariableWidthFieldVector;

/** Reads the scalar values of an Arrow vector as Presto's text. */
final class VectorText {

  private VectorText() {}

  /** The text of each row that is not NULL. */
  static IntFunction<String> of(Type type, ValueVector vector) {
    return switch (type.kind()) {
      case DECIMAL -> decimals((DecimalVector) vector);
      case CHAR -> row -> ValueText.padded(string(vector, row), type.precision());
      case VARCHAR, JSON, UUID -> row -> string(vector, row);
      case IPADDRESS, IPPREFIX ->
          row -> IpAddresses.format(((VariableWidthFieldVector) vector).get(row));
      case VARBINARY, HYPERLOGLOG ->
          row -> Base64.getEncoder().encodeToString(((VariableWidthFieldVector) vector).get(row));
      case DATE -> row -> ValueText.date(((DateDayVector) vector).get(row));
      case TIME -> row -> ValueText.time(((TimeMicroVector) vector).get(row) / 1000);
      case TIMESTAMP -> row -> ValueText.timestamp(millis(vector, row));
      case TIMESTAMP_WITH_TIME_ZONE ->
          row -> ValueText.zonedTimestamp(zonedMillis(vector, row), zone(vector, row));
      case TIME_WITH_TIME_ZONE ->
          row -> ValueText.zonedTime(zonedMillis(vector, row), zone(vector, row));
      case INTERVAL_YEAR_TO_MONTH ->
          row -> ValueText.months(((BaseIntVector) vector).getValueAsLong(row));
      case INTERVAL_DAY_TO_SECOND ->
          row -> ValueText.dayTime(((BaseIntVector) vector).getValueAsLong(row));
      default -> row -> String.valueOf(vector.getObject(row));
    };
  }

  private static IntFunction<String> decimals(DecimalVector vector) {
    if (vector.getPrecision() > DigitCells.MAX_LONG_DIGITS) {
      return row -> vector.getObject(row).toPlainString();
    }
    return row -> BigDecimal.valueOf(unscaled(vector, row), vector.getScale()).toPlainString();
  }

  /** Of a short decimal, whose whole value is in the low half of its 128 bits. */
  static long unscaled(DecimalVector vector, int row) {
    return vector.getDataBuffer().getLong((long) row * DecimalVector.TYPE_WIDTH);
  }

  private static String string(ValueVector vector, int row) {
    return new String(((VariableWidthFieldVector) vector).get(row), StandardCharsets.UTF_8);
  }

  static long zonedMillis(ValueVector vector, int row) {
    ArrowBuf data = vector.getDataBuffer();
    return Zoned.millis(
        IntervalMonthDayNanoVector.getDays(data, row),
        IntervalMonthDayNanoVector.getNanoseconds(data, row));
  }

  private static ZoneId zone(ValueVector vector, int row) {
    return Zoned.zoneOf(IntervalMonthDayNanoVector.getDays(vector.getDataBuffer(), row));
  }

  private static long millis(ValueVector vector, int row) {
    return Math.floorDiv(((TimeStampVector) vector).get(row), 1000);
  }
}
