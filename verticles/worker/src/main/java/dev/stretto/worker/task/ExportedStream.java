package dev.stretto.worker.task;

import dev.stretto.exchange.Pages;
import java.io.IOException;
import java.util.Map;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;

/**
 * Gives a Java reader's batches to DuckDB. An exception crosses DuckDB only as text, so the task is
 * told of it first. Close it after the connection.
 */
final class ExportedStream implements AutoCloseable {
  private final ArrowArrayStream stream = ArrowArrayStream.allocateNew(Pages.ALLOCATOR);

  ExportedStream(ArrowReader source, Task task) {
    Data.exportArrayStream(Pages.ALLOCATOR, new Watched(source, task), stream);
  }

  void register(DuckDBConnection connection, String name) {
    connection.registerArrowStream(name, stream);
  }

  @Override
  public void close() {
    // DuckDB releases only the streams that it began to scan.
    if (stream.snapshot().release != 0) {
      stream.release();
    }
    stream.close();
  }

  private static final class Watched extends ArrowReader {
    private final ArrowReader source;
    private final Task task;

    Watched(ArrowReader source, Task task) {
      super(Pages.ALLOCATOR);
      this.source = source;
      this.task = task;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      try {
        task.checkNotStopped();
        long before = source.bytesRead();
        boolean loaded = source.loadNextBatch();
        task.meter()
            .addInput(
                loaded ? getVectorSchemaRoot().getRowCount() : 0, source.bytesRead() - before);
        return loaded;
      } catch (IOException | RuntimeException | Error e) {
        task.sourceFailed(e);
        throw e;
      }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() throws IOException {
      return source.getVectorSchemaRoot();
    }

    @Override
    public Map<Long, Dictionary> getDictionaryVectors() throws IOException {
      return source.getDictionaryVectors();
    }

    @Override
    public long bytesRead() {
      return source.bytesRead();
    }

    @Override
    protected void closeReadSource() throws IOException {
      source.close();
    }

    @Override
    protected Schema readSchema() throws IOException {
      return getVectorSchemaRoot().getSchema();
    }
  }
}
