package dev.stretto.catalog.files.text;

import com.google.common.base.Throwables;
import dev.stretto.catalog.Background;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Dialect;
import dev.stretto.catalog.files.format.Reader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Streams some columns of a CSV file that has been cut, as text: a batch for each range. */
final class CsvRangeReader extends ArrowReader {
  /**
   * @param columns those to read: at least one, by position; they are named as a reader's are
   */
  record Rows(DataFile file, Dialect dialect, int width, List<Integer> columns) {}

  private final Rows source;
  private final List<Integer> columns;
  private final Iterator<ByteRange> ranges;
  private final int threads;

  /** For each range that has been started on, each column's blocks. */
  private final Deque<CompletableFuture<List<List<CsvColumn>>>> ahead = new ArrayDeque<>();

  private long bytesRead;

  /**
   * @param threads how many ranges may be read at once, since DuckDB asks for one batch at a time
   */
  CsvRangeReader(BufferAllocator allocator, Rows source, List<ByteRange> ranges, int threads) {
    super(allocator);
    this.source = source;
    this.columns = source.columns();
    this.ranges = ranges.iterator();
    this.threads = threads;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    while (ahead.size() < 2 * threads - 1 && ranges.hasNext()) {
      ByteRange range = ranges.next();
      bytesRead += range.length();
      ahead.add(
          CompletableFuture.supplyAsync(
              () -> read(range), threads == 1 ? Runnable::run : Background.THREADS));
    }
    if (ahead.isEmpty()) {
      return false;
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    List<List<CsvColumn>> blocks = await(ahead.remove());
    int rows = 0;
    for (int i = 0; i < columns.size(); i++) {
      rows = CsvColumn.concatenate(blocks.get(i), (VarCharVector) root.getVector(i));
    }
    root.setRowCount(rows);
    return true;
  }

  private static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw e;
    }
  }

  private List<List<CsvColumn>> read(ByteRange range) {
    List<List<CsvColumn>> found =
        Stream.<List<CsvColumn>>generate(ArrayList::new).limit(columns.size()).toList();
    try (CsvBlocks blocks = new CsvBlocks(source.file(), source.dialect(), source.width(), range)) {
      while (blocks.next()) {
        for (int i = 0; i < columns.size(); i++) {
          found.get(i).add(new CsvColumn(blocks, columns.get(i)));
        }
      }
      if (!blocks.isExhausted()) {
        throw new IOException("its rows are not where they were");
      }
      return found;
    } catch (IOException e) {
      throw TextBytes.damaged(source.file(), e);
    }
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() {}

  @Override
  protected Schema readSchema() {
    return new Schema(
        columns.stream()
            .map(column -> Field.nullable(Reader.column(column), ArrowType.Utf8.INSTANCE))
            .toList());
  }
}
