package dev.stretto.exchange.page;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes and reads the pages of one schema. A page is an Arrow IPC stream of the schema, one record
 * batch and the end marker. Arrow's own writer and reader would encode and parse the schema for
 * each page, and copy the buffers through memory off the heap.
 */
public final class PageFormat {
  /** Each message starts with a marker and the length of its metadata. */
  private static final int PREFIX = 2 * Integer.BYTES;

  private final Schema schema;
  private final List<Layout> layouts;
  private final byte[] header;

  public PageFormat(Schema schema) {
    this(schema, header(MessageSerializer.serializeMetadata(schema, IpcOption.DEFAULT)));
  }

  private PageFormat(Schema schema, byte[] header) {
    this.schema = schema;
    this.header = header;
    layouts = Layout.of(schema.getFields());
  }

  public static PageFormat of(byte[] page) {
    return new PageFormat(
        MessageSerializer.deserializeSchema(message(page, 0)), Arrays.copyOf(page, skip(page, 0)));
  }

  public static int rows(byte[] page) {
    return (int) recordBatch(page).length();
  }

  public Schema schema() {
    return schema;
  }

  List<Layout> layouts() {
    return layouts;
  }

  /** Whether the page has this very schema. */
  public boolean describes(byte[] page) {
    return page.length > header.length
        && Arrays.equals(page, 0, header.length, header, 0, header.length);
  }

  /** Whether the two differ at most in their names. */
  public boolean hasTypesOf(PageFormat other) {
    return layouts.equals(other.layouts);
  }

  public byte[] encode(VectorSchemaRoot root) {
    return encode(new Batch(root.getRowCount(), ColumnView.of(layouts, root.getFieldVectors())));
  }

  byte[] encode(Batch batch) {
    List<ColumnView> nodes = new ArrayList<>();
    flatten(batch.columns(), nodes);
    List<ByteBuffer> buffers = new ArrayList<>();
    nodes.forEach(node -> buffers.addAll(node.buffers()));
    int bodyBytes = 0;
    for (ByteBuffer buffer : buffers) {
      bodyBytes = Math.addExact(bodyBytes, padded(buffer.remaining()));
    }
    byte[] metadata = header(metadata(batch.rows(), nodes, buffers, bodyBytes));
    ByteBuffer page = ByteBuffer.allocate(header.length + metadata.length + bodyBytes + PREFIX);
    page.put(header).put(metadata);
    for (ByteBuffer buffer : buffers) {
      page.put(buffer).position(padded(page.position()));
    }
    return page.putInt(MessageSerializer.IPC_CONTINUATION_TOKEN).array();
  }

  private static void flatten(List<ColumnView> columns, List<ColumnView> nodes) {
    for (ColumnView column : columns) {
      nodes.add(column);
      flatten(column.children(), nodes);
    }
  }

  /** FlatBuffers are written back to front. */
  private static ByteBuffer metadata(
      int rows, List<ColumnView> nodes, List<ByteBuffer> buffers, int bodyBytes) {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, nodes.size());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      FieldNode.createFieldNode(builder, nodes.get(i).length(), nodes.get(i).nullCount());
    }
    int nodesVector = builder.endVector();
    RecordBatch.startBuffersVector(builder, buffers.size());
    int offset = bodyBytes;
    for (int i = buffers.size() - 1; i >= 0; i--) {
      offset -= padded(buffers.get(i).remaining());
      Buffer.createBuffer(builder, offset, buffers.get(i).remaining());
    }
    int batch =
        RecordBatch.createRecordBatch(builder, rows, nodesVector, builder.endVector(), 0, 0);
    return MessageSerializer.serializeMessage(
        builder, MessageHeader.RecordBatch, batch, bodyBytes, IpcOption.DEFAULT);
  }

  private static byte[] header(ByteBuffer metadata) {
    int size = padded(metadata.remaining());
    return ByteBuffer.allocate(PREFIX + size)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(MessageSerializer.IPC_CONTINUATION_TOKEN)
        .putInt(size)
        .put(metadata)
        .array();
  }

  private static int padded(int size) {
    return (size + 7) & ~7;
  }

  /** Copies the page's rows into vectors of its types. */
  public static void load(byte[] page, VectorSchemaRoot target, BufferAllocator allocator)
      throws IOException {
    int start = bodyStart(page);
    int size = page.length - PREFIX - start;
    ArrowBuf body = allocator.buffer(size);
    body.setBytes(0, page, start, size);
    try (ArrowRecordBatch batch =
        MessageSerializer.deserializeRecordBatch(recordBatch(page), body)) {
      new VectorLoader(target).load(batch);
    }
  }

  /** Reads the page in place. */
  Batch view(byte[] page) {
    return new Batch(rows(page), new Body(page).columns(layouts));
  }

  private static final class Body {
    private final ByteBuffer bytes;
    private final RecordBatch batch;
    private int nextNode;
    private int nextBuffer;

    Body(byte[] page) {
      int start = bodyStart(page);
      bytes = ByteBuffer.wrap(page, start, page.length - start).slice();
      batch = recordBatch(page);
    }

    List<ColumnView> columns(List<Layout> layouts) {
      List<ColumnView> columns = new ArrayList<>();
      for (Layout layout : layouts) {
        FieldNode node = batch.nodes(nextNode++);
        columns.add(
            new ColumnView(
                layout,
                (int) node.length(),
                (int) node.nullCount(),
                bufferIf(layout.kind() != Layout.Kind.NULLS),
                bufferIf(layout.hasOffsets()),
                bufferIf(layout.hasData()),
                columns(layout.children())));
      }
      return columns;
    }

    private ByteBuffer bufferIf(boolean present) {
      if (!present) {
        return ColumnView.NO_BYTES;
      }
      Buffer buffer = batch.buffers(nextBuffer++);
      return bytes
          .slice((int) buffer.offset(), (int) buffer.length())
          .order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  private static RecordBatch recordBatch(byte[] page) {
    return (RecordBatch) message(page, skip(page, 0)).header(new RecordBatch());
  }

  private static int bodyStart(byte[] page) {
    return skip(page, skip(page, 0));
  }

  private static Message message(byte[] page, int at) {
    return Message.getRootAsMessage(ByteBuffer.wrap(page).position(at + PREFIX));
  }

  /** Where the metadata of the message at this position ends. */
  private static int skip(byte[] page, int at) {
    return at
        + PREFIX
        + ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN).getInt(at + Integer.BYTES);
  }
}
