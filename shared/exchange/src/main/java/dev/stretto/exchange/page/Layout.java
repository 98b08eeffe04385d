package dev.stretto.exchange.page;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * How a column's values lie in Arrow buffers.
 *
 * @param width the bytes of one value, if they are fixed
 */
record Layout(ArrowType type, Kind kind, int width, List<Layout> children) {
  enum Kind {
    /** No buffers at all. */
    NULLS,
    BITS,
    FIXED,
    /** Offsets into bytes. */
    BYTES,
    /** Offsets into the rows of one child. A map is a list of entries. */
    LIST,
    STRUCT
  }

  static List<Layout> of(List<Field> fields) {
    return fields.stream().map(Layout::of).toList();
  }

  private static Layout of(Field field) {
    ArrowType type = field.getType();
    Kind kind =
        switch (type.getTypeID()) {
          case Null -> Kind.NULLS;
          case Bool -> Kind.BITS;
          case Int,
              FloatingPoint,
              Decimal,
              Date,
              Time,
              Timestamp,
              Interval,
              Duration,
              FixedSizeBinary ->
              Kind.FIXED;
          case Utf8, Binary -> Kind.BYTES;
          case List, Map -> Kind.LIST;
          case Struct -> Kind.STRUCT;
          default -> throw new IllegalArgumentException("An exchange cannot carry " + field);
        };
    int bits =
        kind == Kind.FIXED
            ? TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth()
            : 0;
    return new Layout(type, kind, bits / Byte.SIZE, of(field.getChildren()));
  }

  boolean hasOffsets() {
    return kind == Kind.BYTES || kind == Kind.LIST;
  }

  boolean hasData() {
    return kind == Kind.BITS || kind == Kind.FIXED || kind == Kind.BYTES;
  }
}
