package dev.stretto.exchange.page;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Gathers chosen rows of columns into one, with a tight loop for each width of value. */
final class ColumnBuilder {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int SHORT_STRING = 2 * Long.BYTES;
  private static final byte[] NONE = {};

  private final Layout layout;
  private final List<ColumnBuilder> children;
  private int length;
  private int nullCount;
  private int dataBytes;

  /** Set for NULL, the reverse of Arrow's bits, so that rows without NULLs cost nothing. */
  private byte[] nulls = NONE;

  private byte[] offsets = NONE;
  private byte[] data = NONE;

  ColumnBuilder(Layout layout) {
    this.layout = layout;
    children = layout.children().stream().map(ColumnBuilder::new).toList();
  }

  /** Appends the source's rows {@code rows[from]} to {@code rows[to - 1]}. */
  void append(ColumnView source, int[] rows, int from, int to) {
    int count = to - from;
    if (source.nullCount() > 0) {
      appendNulls(source, rows, from, to);
    }
    if (layout.hasOffsets()) {
      offsets = grown(offsets, (length + count + 1) * Integer.BYTES);
    }
    switch (layout.kind()) {
      case NULLS -> {}
      case BITS -> appendBits(source.data(), rows, from, to);
      case FIXED -> appendFixed(source.data(), rows, from, to);
      case BYTES -> appendBytes(source, rows, from, to);
      case LIST -> appendLists(source, rows, from, to);
      case STRUCT -> {
        for (int i = 0; i < children.size(); i++) {
          children.get(i).append(source.children().get(i), rows, from, to);
        }
      }
    }
    length += count;
  }

  private void appendNulls(ColumnView source, int[] rows, int from, int to) {
    nulls = grown(nulls, ColumnView.bytesForBits(length + to - from));
    for (int i = from, at = length; i < to; i++, at++) {
      if (source.isNull(rows[i])) {
        setBit(nulls, at);
        nullCount++;
      }
    }
  }

  private void appendBits(ByteBuffer source, int[] rows, int from, int to) {
    dataBytes = ColumnView.bytesForBits(length + to - from);
    data = grown(data, dataBytes);
    for (int i = from, at = length; i < to; i++, at++) {
      if (ColumnView.bit(source, rows[i])) {
        setBit(data, at);
      }
    }
  }

  private void appendFixed(ByteBuffer source, int[] rows, int from, int to) {
    int width = layout.width();
    int at = dataBytes;
    dataBytes += (to - from) * width;
    byte[] target = data = grown(data, dataBytes);
    switch (width) {
      case 4 -> {
        for (int i = from; i < to; i++, at += 4) {
          INT.set(target, at, source.getInt(rows[i] * 4));
        }
      }
      case 8 -> {
        for (int i = from; i < to; i++, at += 8) {
          LONG.set(target, at, source.getLong(rows[i] * 8));
        }
      }
      case 16 -> {
        for (int i = from; i < to; i++, at += 16) {
          copy16(source, rows[i] * 16, target, at);
        }
      }
      default -> {
        for (int i = from; i < to; i++, at += width) {
          source.get(rows[i] * width, target, at, width);
        }
      }
    }
  }

  private void appendBytes(ColumnView source, int[] rows, int from, int to) {
    ByteBuffer bytes = source.data();
    int lastShortStart = bytes.limit() - SHORT_STRING;
    int at = dataBytes;
    dataBytes = appendOffsets(source, rows, from, to, at);
    byte[] target = data = grown(data, dataBytes + SHORT_STRING);
    for (int i = from; i < to; i++) {
      int start = source.offset(rows[i]);
      int size = source.offset(rows[i] + 1) - start;
      if (size <= SHORT_STRING && start <= lastShortStart) {
        // Cheaper than a copy of the exact size. The next value overwrites the excess.
        copy16(bytes, start, target, at);
      } else {
        bytes.get(start, target, at, size);
      }
      at += size;
    }
  }

  private void appendLists(ColumnView source, int[] rows, int from, int to) {
    ColumnBuilder child = children.get(0);
    int[] elements = new int[appendOffsets(source, rows, from, to, child.length) - child.length];
    int count = 0;
    for (int i = from; i < to; i++) {
      for (int at = source.offset(rows[i]), end = source.offset(rows[i] + 1); at < end; at++) {
        elements[count++] = at;
      }
    }
    child.append(source.children().get(0), elements, 0, count);
  }

  /** Returns the last offset. */
  private int appendOffsets(ColumnView source, int[] rows, int from, int to, int first) {
    int end = first;
    for (int i = from, at = (length + 1) * Integer.BYTES; i < to; i++, at += Integer.BYTES) {
      end = Math.addExact(end, source.offset(rows[i] + 1) - source.offset(rows[i]));
      INT.set(offsets, at, end);
    }
    return end;
  }

  private static void copy16(ByteBuffer source, int start, byte[] target, int at) {
    LONG.set(target, at, source.getLong(start));
    LONG.set(target, at + Long.BYTES, source.getLong(start + Long.BYTES));
  }

  private static void setBit(byte[] bits, int index) {
    bits[index >>> 3] |= (byte) (1 << (index & 7));
  }

  private static byte[] grown(byte[] array, int needed) {
    return needed <= array.length
        ? array
        : Arrays.copyOf(array, Math.max(needed, array.length / 2 * 3));
  }

  long byteSize() {
    long size = dataBytes + (layout.hasOffsets() ? (long) length * Integer.BYTES : 0);
    for (int i = 0; i < children.size(); i++) {
      size += children.get(i).byteSize();
    }
    return size + ColumnView.bytesForBits(length);
  }

  /** Valid until the next change. */
  ColumnView view() {
    byte[] validity = Arrays.copyOf(nulls, nullCount == 0 ? 0 : ColumnView.bytesForBits(length));
    for (int i = 0; i < validity.length; i++) {
      validity[i] = (byte) ~validity[i];
    }
    return new ColumnView(
        layout,
        length,
        nullCount,
        ByteBuffer.wrap(validity),
        ByteBuffer.wrap(offsets).order(ByteOrder.LITTLE_ENDIAN),
        ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN),
        children.stream().map(ColumnBuilder::view).toList());
  }

  void clear() {
    if (nullCount > 0) {
      Arrays.fill(nulls, (byte) 0);
    }
    if (layout.kind() == Layout.Kind.BITS) {
      Arrays.fill(data, (byte) 0);
    }
    length = 0;
    nullCount = 0;
    dataBytes = 0;
    children.forEach(ColumnBuilder::clear);
  }
}
