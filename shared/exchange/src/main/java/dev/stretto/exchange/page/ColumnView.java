package dev.stretto.exchange.page;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/**
 * One column's Arrow buffers, on the heap or off it. A buffer that the layout lacks is empty, and
 * the validity bits mean nothing in a column without NULLs.
 */
record ColumnView(
    Layout layout,
    int length,
    int nullCount,
    ByteBuffer validity,
    ByteBuffer offsets,
    ByteBuffer data,
    List<ColumnView> children) {
  static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

  static List<ColumnView> of(List<Layout> layouts, List<FieldVector> vectors) {
    List<ColumnView> views = new ArrayList<>();
    for (int i = 0; i < layouts.size(); i++) {
      Layout layout = layouts.get(i);
      FieldVector vector = vectors.get(i);
      List<ArrowBuf> buffers = vector.getFieldBuffers();
      views.add(
          new ColumnView(
              layout,
              vector.getValueCount(),
              vector.getNullCount(),
              buffers.isEmpty() ? NO_BYTES : bytes(buffers.get(0)),
              layout.hasOffsets() ? bytes(buffers.get(1)) : NO_BYTES,
              layout.hasData() ? bytes(buffers.get(buffers.size() - 1)) : NO_BYTES,
              of(layout.children(), vector.getChildrenFromFields())));
    }
    return views;
  }

  private static ByteBuffer bytes(ArrowBuf buffer) {
    return buffer.capacity() == 0
        ? NO_BYTES
        : buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int bytesForBits(int bits) {
    return (bits + 7) >>> 3;
  }

  static boolean bit(ByteBuffer bits, int index) {
    return (bits.get(index >>> 3) >> (index & 7) & 1) != 0;
  }

  boolean isNull(int row) {
    return nullCount > 0 && (nullCount == length || !bit(validity, row));
  }

  /** Where the row's bytes or elements start, which is where those of the row before end. */
  int offset(int row) {
    return offsets.getInt(row * Integer.BYTES);
  }

  /** A fixed-width value as a signed number. Of a wider value, the low eight bytes. */
  long integer(int row) {
    int at = row * layout.width();
    return switch (layout.width()) {
      case 1 -> data.get(at);
      case 2 -> data.getShort(at);
      case 4 -> data.getInt(at);
      default -> data.getLong(at);
    };
  }

  ByteBuffer bytes(int row) {
    return data.slice(offset(row), offset(row + 1) - offset(row));
  }

  /** The used part of each of its own buffers, in Arrow's order. */
  List<ByteBuffer> buffers() {
    List<ByteBuffer> buffers = new ArrayList<>(3);
    if (layout.kind() != Layout.Kind.NULLS) {
      buffers.add(validity.slice(0, nullCount == 0 ? 0 : bytesForBits(length)));
    }
    if (layout.hasOffsets()) {
      buffers.add(
          length == 0
              ? ByteBuffer.allocate(Integer.BYTES)
              : offsets.slice(0, (length + 1) * Integer.BYTES));
    }
    if (layout.hasData()) {
      buffers.add(data.slice(0, dataBytes()));
    }
    return buffers;
  }

  private int dataBytes() {
    return switch (layout.kind()) {
      case BITS -> bytesForBits(length);
      case FIXED -> length * layout.width();
      case BYTES -> length == 0 ? 0 : offset(length);
      default -> 0;
    };
  }

  /** About how many bytes these rows take. */
  long byteSize(int from, int to) {
    if (from == to) {
      return 0;
    }
    long size = bytesForBits(to - from) + (long) (to - from) * layout.width();
    if (!layout.hasOffsets()) {
      return size + byteSize(children, from, to);
    }
    size += (long) (to - from) * Integer.BYTES;
    return size
        + (layout.hasData()
            ? offset(to) - offset(from)
            : byteSize(children, offset(from), offset(to)));
  }

  static long byteSize(List<ColumnView> columns, int from, int to) {
    long size = 0;
    for (ColumnView column : columns) {
      size += column.byteSize(from, to);
    }
    return size;
  }
}
