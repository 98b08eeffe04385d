package dev.stretto.catalog.files.text;

import java.nio.ByteOrder;
import java.util.List;
import org.apache.arrow.vector.VarCharVector;

/** The values of one column in a block of rows, without their quotes. An empty field is NULL. */
final class CsvColumn {
  private final int rows;
  private final int[] offsets;
  private final byte[] text;

  CsvColumn(CsvBlocks block, int position) {
    rows = block.rows();
    offsets = new int[rows + 1];

    int most = 0;
    for (int field = position; field < rows * block.width; field += block.width) {
      most += block.start(field + 1) - block.start(field);
    }
    text = new byte[most];
    for (int row = 0, field = position; row < rows; row++, field += block.width) {
      offsets[row + 1] = append(block, block.start(field), block.end(field), offsets[row]);
    }
  }

  /** Puts a field's value after the text so far, and returns the new length. */
  private int append(CsvBlocks block, int start, int end, int length) {
    byte[] bytes = block.bytes;
    if (bytes[start] != block.quote) {
      System.arraycopy(bytes, start, text, length, end - start);
      return length + end - start;
    }
    int next = length;
    for (int at = start + 1; at < end - 1; at += bytes[at] == block.quote ? 2 : 1) {
      text[next++] = bytes[at];
    }
    return next;
  }

  /** Into new buffers, since DuckDB may still hold the last batch's. Returns the number of rows. */
  static int concatenate(List<CsvColumn> blocks, VarCharVector vector) {
    int rows = blocks.stream().mapToInt(block -> block.rows).sum();
    vector.allocateNew(
        1 + blocks.stream().mapToLong(block -> block.offsets[block.rows]).sum(), rows);
    int[] offsets = new int[rows + 1];
    byte[] present = new byte[(rows + 7) / 8];
    int row = 0;
    for (CsvColumn block : blocks) {
      int base = offsets[row];
      vector.getDataBuffer().setBytes(base, block.text, 0, block.offsets[block.rows]);
      for (int i = 1; i <= block.rows; i++, row++) {
        offsets[row + 1] = base + block.offsets[i];
        present[row >> 3] |= (byte) ((offsets[row + 1] > offsets[row] ? 1 : 0) << (row & 7));
      }
    }
    vector.getValidityBuffer().setBytes(0, present);
    vector
        .getOffsetBuffer()
        .nioBuffer(0, offsets.length * Integer.BYTES)
        .order(ByteOrder.nativeOrder())
        .asIntBuffer()
        .put(offsets);
    vector.setLastSet(rows - 1);
    return rows;
  }
}
