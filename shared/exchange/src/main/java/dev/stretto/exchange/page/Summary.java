package dev.stretto.exchange.page;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Finds the {@link Domain} of one column of a task's output. */
public abstract class Summary {
  private static final int MAX_VALUES = 200;
  private static final Domain ANYTHING = new Domain(null, null, null, true);

  private final int column;
  private final Type type;
  private boolean hasNull;

  private Summary(int column, Type type) {
    this.column = column;
    this.type = type;
  }

  /** Whole numbers, dates and varchars are summarized. Another type's domain rules nothing out. */
  public static Summary of(int column, Type type) {
    if (type.isIntegral() || type.is(Type.Kind.DATE)) {
      return new OfIntegers(column, type);
    }
    return new OfText(column, type);
  }

  final void add(Batch batch) {
    ColumnView values = batch.columns().get(column);
    hasNull |= values.nullCount() > 0;
    add(values);
  }

  abstract void add(ColumnView values);

  public abstract Domain domain();

  final <T> Domain domain(
      T low, T high, Set<T> values, Comparator<T> order, Function<T, String> text) {
    if (values.isEmpty()) {
      return new Domain(null, null, List.of(), hasNull);
    }
    Function<T, Literal> literal = value -> new Literal(type, text.apply(value));
    return new Domain(
        literal.apply(low),
        literal.apply(high),
        values.size() > MAX_VALUES ? null : values.stream().sorted(order).map(literal).toList(),
        hasNull);
  }

  private static final class OfIntegers extends Summary {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final boolean dates;
    private final Set<Long> distinct = new HashSet<>();
    private long low = Long.MAX_VALUE;
    private long high = Long.MIN_VALUE;

    OfIntegers(int column, Type type) {
      super(column, type);
      dates = type.is(Type.Kind.DATE);
    }

    @Override
    void add(ColumnView values) {
      for (int row = 0; row < values.length(); row++) {
        if (!values.isNull(row)) {
          long value = values.integer(row);
          low = Math.min(low, value);
          high = Math.max(high, value);
          if (distinct.size() <= MAX_VALUES) {
            distinct.add(value);
          }
        }
      }
    }

    @Override
    public Domain domain() {
      if (dates && (low < FIRST_DAY || high > LAST_DAY)) {
        return ANYTHING;
      }
      return domain(
          low,
          high,
          distinct,
          Comparator.naturalOrder(),
          value -> dates ? LocalDate.ofEpochDay(value).toString() : value.toString());
    }
  }

  private static final class OfText extends Summary {
    /** A summary travels on the event bus. */
    private static final int MAX_VALUE_BYTES = 256;

    private final Set<ByteBuffer> distinct = new HashSet<>();
    private ByteBuffer low = ColumnView.NO_BYTES;
    private ByteBuffer high = ColumnView.NO_BYTES;
    private boolean usable;

    OfText(int column, Type type) {
      super(column, type);
      usable = type.is(Type.Kind.VARCHAR);
    }

    @Override
    void add(ColumnView values) {
      for (int row = 0; usable && row < values.length(); row++) {
        if (!values.isNull(row)) {
          add(values.bytes(row));
        }
      }
    }

    private void add(ByteBuffer value) {
      usable = value.remaining() <= MAX_VALUE_BYTES;
      if (distinct.isEmpty() || RowOrder.compareBytes(value, low) < 0) {
        low = copy(value);
      }
      if (RowOrder.compareBytes(value, high) > 0) {
        high = copy(value);
      }
      if (distinct.size() <= MAX_VALUES && !distinct.contains(value)) {
        distinct.add(copy(value));
      }
    }

    private static ByteBuffer copy(ByteBuffer value) {
      return ByteBuffer.allocate(value.remaining()).put(value.duplicate()).flip();
    }

    @Override
    public Domain domain() {
      return usable
          ? domain(low, high, distinct, RowOrder::compareBytes, OfText::decode)
          : ANYTHING;
    }

    private static String decode(ByteBuffer value) {
      return new String(value.array(), StandardCharsets.UTF_8);
    }
  }
}
