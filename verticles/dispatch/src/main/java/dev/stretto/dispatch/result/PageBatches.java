package dev.stretto.dispatch.result;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** Reads the batches of an exchange page. */
final class PageBatches {
  static final BufferAllocator ALLOCATOR = new RootAllocator();

  interface Reader {
    void read(VectorSchemaRoot batch) throws IOException;
  }

  private PageBatches() {}

  static void forEach(byte[] page, Reader action) throws IOException {
    try (ArrowStreamReader reader =
        new ArrowStreamReader(new ByteArrayInputStream(page), ALLOCATOR)) {
      while (reader.loadNextBatch()) {
        action.read(reader.getVectorSchemaRoot());
      }
    }
  }
}
