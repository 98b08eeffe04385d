package dev.stretto.exchange;

import dev.stretto.exchange.page.PageFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** A page is a whole Arrow IPC stream that holds one record batch. It is never changed. */
public final class Pages {
  /** The process's allocator of Arrow memory. */
  public static final BufferAllocator ALLOCATOR = new RootAllocator();

  private Pages() {}

  /** Lends the page's rows to the reader, which must not keep them. */
  public static void read(byte[] page, Consumer<VectorSchemaRoot> reader) {
    try (VectorSchemaRoot root = VectorSchemaRoot.create(PageFormat.of(page).schema(), ALLOCATOR)) {
      PageFormat.load(page, root, ALLOCATOR);
      reader.accept(root);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ArrowReader open(byte[] page) {
    return new ArrowStreamReader(new ByteArrayInputStream(page), ALLOCATOR);
  }

  public static byte[] write(VectorSchemaRoot root) {
    return new PageFormat(root.getSchema()).encode(root);
  }
}
