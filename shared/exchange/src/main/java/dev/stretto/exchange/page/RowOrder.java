package dev.stretto.exchange.page;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.SortKey;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * Compares rows as a sorting task does: NaN after all numbers, text by code point, and arrays and
 * rows element by element with NULL elements last.
 */
public final class RowOrder {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private record Key(int column, boolean descending, boolean nullsFirst) {}

  private final Key[] keys;

  public RowOrder(List<Expr.Symbol> columns, List<SortKey> order) {
    keys =
        order.stream()
            .map(key -> new Key(columns.indexOf(key.symbol()), key.descending(), key.nullsFirst()))
            .toArray(Key[]::new);
  }

  int compare(Batch left, int leftRow, Batch right, int rightRow) {
    for (Key key : keys) {
      ColumnView a = left.columns().get(key.column());
      ColumnView b = right.columns().get(key.column());
      boolean anyNull = a.isNull(leftRow) || b.isNull(rightRow);
      int order = compareNullsLast(a, leftRow, b, rightRow);
      if (order != 0) {
        return (anyNull ? key.nullsFirst() : key.descending()) ? -order : order;
      }
    }
    return 0;
  }

  private static int compareNullsLast(ColumnView a, int i, ColumnView b, int j) {
    if (a.isNull(i) || b.isNull(j)) {
      return Boolean.compare(a.isNull(i), b.isNull(j));
    }
    return switch (a.layout().type().getTypeID()) {
      case Bool -> Boolean.compare(ColumnView.bit(a.data(), i), ColumnView.bit(b.data(), j));
      case Int, Date, Time, Timestamp -> Long.compare(a.integer(i), b.integer(j));
      case FloatingPoint -> Double.compare(number(a, i), number(b, j));
      case Decimal -> compareDecimals(a, i, b, j);
      case Interval -> Long.compare(micros(a, i), micros(b, j));
      case Utf8, Binary -> compareBytes(a.bytes(i), b.bytes(j));
      case List, Map -> compareLists(a, i, b, j);
      case Struct -> compareStructs(a, i, b, j);
      default -> throw new IllegalArgumentException("Cannot order " + a.layout().type());
    };
  }

  /** Adding zero makes the two zeros one, so that the next key decides between them. */
  private static double number(ColumnView column, int row) {
    int width = column.layout().width();
    ByteBuffer data = column.data();
    return (width == Float.BYTES ? data.getFloat(row * width) : data.getDouble(row * width)) + 0.0;
  }

  private static int compareDecimals(ColumnView a, int i, ColumnView b, int j) {
    int order = Long.compare(highHalf(a, i), highHalf(b, j));
    return order != 0 ? order : Long.compareUnsigned(a.integer(i), b.integer(j));
  }

  /** The length of an interval of 32-bit months and days and 64-bit nanoseconds. */
  private static long micros(ColumnView column, int row) {
    long monthsAndDays = column.integer(row);
    long days = 30L * (int) monthsAndDays + (monthsAndDays >> Integer.SIZE);
    return days * MICROS_PER_DAY + highHalf(column, row) / 1000;
  }

  private static long highHalf(ColumnView column, int row) {
    return column.data().getLong(row * column.layout().width() + Long.BYTES);
  }

  static int compareBytes(ByteBuffer a, ByteBuffer b) {
    int at = a.mismatch(b);
    return at < 0 || at == a.remaining() || at == b.remaining()
        ? a.remaining() - b.remaining()
        : Byte.compareUnsigned(a.get(at), b.get(at));
  }

  private static int compareLists(ColumnView a, int i, ColumnView b, int j) {
    int leftSize = a.offset(i + 1) - a.offset(i);
    int rightSize = b.offset(j + 1) - b.offset(j);
    int order = 0;
    for (int at = 0; order == 0 && at < Math.min(leftSize, rightSize); at++) {
      order =
          compareNullsLast(
              a.children().get(0), a.offset(i) + at, b.children().get(0), b.offset(j) + at);
    }
    return order != 0 ? order : leftSize - rightSize;
  }

  private static int compareStructs(ColumnView a, int i, ColumnView b, int j) {
    int order = 0;
    for (int field = 0; order == 0 && field < a.children().size(); field++) {
      order = compareNullsLast(a.children().get(field), i, b.children().get(field), j);
    }
    return order;
  }
}
