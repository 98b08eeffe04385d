package dev.stretto.catalog.files.text;

import com.google.common.base.Throwables;
import dev.stretto.catalog.Background;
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
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Streams some columns of files that have been cut, as text: a batch for each part. */
final class CsvRangeReader extends ArrowReader {
  /** Parts that wait for DuckDB take heap, and more than a few would gain nothing. */
  private static final long MAX_AHEAD = Math.min(8, 1 + (Runtime.getRuntime().maxMemory() >> 27));

  /**
   * @param columns those to read: at least one, by position; they are named as a reader's are
   */
  record Rows(Dialect dialect, int width, List<Integer> columns) {}

  /** Has each column's blocks. */
  private record Batch(int fileIndex, List<List<CsvColumn>> columns) {}

  private final Rows source;
  private final List<Integer> columns;
  private final Iterator<TextStream.Part> parts;
  private final int threads;
  private final Deque<CompletableFuture<Batch>> ahead = new ArrayDeque<>();
  private long bytesRead;

  /**
   * @param threads how many may read parts at once, since DuckDB asks for one batch at a time
   */
  CsvRangeReader(BufferAllocator allocator, Rows source, List<TextStream.Part> parts, int threads) {
    super(allocator);
    this.source = source;
    this.columns = source.columns();
    this.parts = parts.iterator();
    this.threads = threads;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    Executor executor = threads == 1 ? Runnable::run : Background.THREADS;
    while (ahead.size() < Math.min(MAX_AHEAD, 2 * threads - 1) && parts.hasNext()) {
      TextStream.Part part = parts.next();
      bytesRead += part.bytes().length();
      ahead.add(CompletableFuture.supplyAsync(() -> read(part), executor));
    }
    if (ahead.isEmpty()) {
      return false;
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    Batch batch = await(ahead.remove());
    int rows = 0;
    for (int i = 0; i < columns.size(); i++) {
      rows = CsvColumn.concatenate(batch.columns().get(i), (VarCharVector) root.getVector(i));
    }
    IntVector fileIndex = (IntVector) root.getVector(columns.size());
    fileIndex.allocateNew(rows);
    for (int row = 0; row < rows; row++) {
      fileIndex.set(row, batch.fileIndex());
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

  private Batch read(TextStream.Part part) {
    List<List<CsvColumn>> found =
        Stream.<List<CsvColumn>>generate(ArrayList::new).limit(columns.size()).toList();
    try (CsvBlocks blocks =
        new CsvBlocks(part.file(), source.dialect(), source.width(), part.bytes())) {
      while (blocks.next()) {
        for (int i = 0; i < columns.size(); i++) {
          found.get(i).add(new CsvColumn(blocks, columns.get(i)));
        }
      }
      if (!blocks.isExhausted()) {
        throw new IOException("its rows are not where they were");
      }
      return new Batch(part.fileIndex(), found);
    } catch (IOException e) {
      throw TextBytes.damaged(part.file(), e);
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
        Stream.concat(
                columns.stream()
                    .map(column -> Field.nullable(Reader.column(column), ArrowType.Utf8.INSTANCE)),
                Stream.of(Field.nullable("file_index", Types.MinorType.INT.getType())))
            .toList());
  }
}
