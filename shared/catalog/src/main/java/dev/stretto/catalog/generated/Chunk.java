package dev.stretto.catalog.generated;

import dev.stretto.model.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** One column of one part: Arrow's buffers, kept on the heap so that a cache can just drop them. */
record Chunk(int rows, int nulls, List<byte[]> buffers) {
  int bytes() {
    return buffers.stream().mapToInt(buffer -> buffer.length).sum();
  }

  void copyTo(FieldVector vector) {
    List<ArrowBuf> copies = new ArrayList<>();
    try {
      for (byte[] buffer : buffers) {
        ArrowBuf copy = vector.getAllocator().buffer(buffer.length);
        copies.add(copy);
        copy.writeBytes(buffer);
      }
      vector.loadFieldBuffers(new ArrowFieldNode(rows, nulls), copies);
    } finally {
      copies.forEach(ArrowBuf::close);
    }
  }

  static final class Builder {
    private final Type type;
    private final BitSet present = new BitSet();
    private ByteBuffer values = withRoom(ByteBuffer.allocate(0), 1024);
    private ByteBuffer offsets = withRoom(ByteBuffer.allocate(0), 1024).putInt(0);
    private int rows;

    Builder(Type type) {
      this.type = type;
    }

    Type type() {
      return type;
    }

    /** An integer, a day, a microsecond of the day, or a decimal's unscaled digits. */
    void add(long value) {
      values = withRoom(values, 16);
      switch (type.kind()) {
        case INTEGER, DATE -> values.putInt((int) value);
        case DECIMAL -> values.putLong(value).putLong(value >> 63);
        default -> values.putLong(value);
      }
      present.set(rows++);
    }

    void add(double value) {
      add(Double.doubleToRawLongBits(value));
    }

    void add(String value) {
      byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
      values = withRoom(values, bytes.length).put(bytes);
      offsets = withRoom(offsets, 4).putInt(values.position());
      present.set(rows++);
    }

    void addNull() {
      if (type.isText()) {
        add("");
      } else {
        add(0L);
      }
      present.clear(rows - 1);
    }

    Chunk build() {
      byte[] validity = Arrays.copyOf(present.toByteArray(), (rows + 7) / 8);
      return new Chunk(
          rows,
          rows - present.cardinality(),
          type.isText()
              ? List.of(validity, written(offsets), written(values))
              : List.of(validity, written(values)));
    }

    private static byte[] written(ByteBuffer buffer) {
      return Arrays.copyOf(buffer.array(), buffer.position());
    }

    private static ByteBuffer withRoom(ByteBuffer buffer, int bytes) {
      return buffer.remaining() >= bytes
          ? buffer
          : ByteBuffer.allocate(2 * buffer.capacity() + bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.flip());
    }
  }
}
