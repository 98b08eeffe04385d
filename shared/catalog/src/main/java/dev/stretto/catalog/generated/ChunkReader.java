package dev.stretto.catalog.generated;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Streams parts as Arrow batches, generating each only when it is asked for. */
final class ChunkReader extends ArrowReader {
  private final Schema schema;
  private final Iterator<List<Chunk>> parts;
  private long bytesRead;

  ChunkReader(BufferAllocator allocator, Schema schema, Iterator<List<Chunk>> parts) {
    super(allocator);
    this.schema = schema;
    this.parts = parts;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    VectorSchemaRoot root = getVectorSchemaRoot();
    while (parts.hasNext()) {
      List<Chunk> columns = parts.next();
      if (columns.get(0).rows() > 0) {
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).copyTo(root.getVector(i));
          bytesRead += columns.get(i).bytes();
        }
        root.setRowCount(columns.get(0).rows());
        return true;
      }
    }
    return false;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() {}

  @Override
  protected Schema readSchema() {
    return schema;
  }
}
