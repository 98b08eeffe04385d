package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Reader;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Streams some columns of a range of a CSV file that has been cut, as text. Empty fields are NULL.
 */
public final class CsvRangeReader extends ArrowReader {
  private final DataFile file;
  private final Reader reader;
  private final List<Integer> columns;
  private final ByteRange range;
  private @Nullable CsvBlocks blocks;
  private byte[] text = new byte[0];
  private long bytesRead;

  /**
   * @param columns at least one, by position; they are named as the reader's are
   */
  public CsvRangeReader(
      BufferAllocator allocator,
      DataFile file,
      Reader reader,
      List<Integer> columns,
      ByteRange range) {
    super(allocator);
    this.file = file;
    this.reader = reader;
    this.columns = columns;
    this.range = range;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    VectorSchemaRoot root = getVectorSchemaRoot();
    CsvBlocks block = nextBlock();
    if (block == null) {
      closeReadSource();
      return false;
    }
    for (int i = 0; i < columns.size(); i++) {
      copy(block, columns.get(i), (VarCharVector) root.getVector(i));
    }
    root.setRowCount(block.rows());
    bytesRead += block.length();
    return true;
  }

  private @Nullable CsvBlocks nextBlock() {
    try {
      if (bytesRead >= range.length()) {
        return null;
      }
      if (blocks == null) {
        blocks =
            new CsvBlocks(file, Objects.requireNonNull(reader.dialect()), reader.columns(), range);
        text = new byte[blocks.bytes.length];
      }
      if (!blocks.next()) {
        throw new IOException("its rows are not where they were");
      }
      return blocks;
    } catch (IOException e) {
      throw TextBytes.damaged(file, e);
    }
  }

  private void copy(CsvBlocks block, int column, VarCharVector vector) {
    int rows = block.rows();
    int[] offsets = new int[rows + 1];
    byte[] present = new byte[(rows + 7) / 8];
    for (int row = 0, field = column; row < rows; row++, field += block.width) {
      offsets[row + 1] = append(block, block.start(field), block.end(field), offsets[row]);
      present[row >> 3] |= (byte) ((offsets[row + 1] > offsets[row] ? 1 : 0) << (row & 7));
    }
    // New buffers, since DuckDB may still hold the last batch's.
    vector.allocateNew(Math.max(1, offsets[rows]), rows);
    vector.getDataBuffer().setBytes(0, text, 0, offsets[rows]);
    vector.getValidityBuffer().setBytes(0, present);
    vector
        .getOffsetBuffer()
        .nioBuffer(0, offsets.length * Integer.BYTES)
        .order(ByteOrder.nativeOrder())
        .asIntBuffer()
        .put(offsets);
    vector.setLastSet(rows - 1);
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

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() throws IOException {
    if (blocks != null) {
      blocks.close();
      blocks = null;
      text = new byte[0];
    }
  }

  @Override
  protected Schema readSchema() {
    return new Schema(
        columns.stream()
            .map(column -> Field.nullable(Reader.column(column), ArrowType.Utf8.INSTANCE))
            .toList());
  }
}
