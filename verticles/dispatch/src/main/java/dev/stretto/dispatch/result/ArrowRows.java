package dev.stretto.dispatch.result;

import dev.stretto.exchange.Pages;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows as the record batches of one Arrow IPC stream. */
public record ArrowRows(List<Column> columns) implements RowEncoder {
  private interface Messages {
    void writeTo(WriteChannel channel) throws IOException;
  }

  @Override
  public byte[] header() {
    return bytes(channel -> MessageSerializer.serialize(channel, schema()));
  }

  /** The start of a message of this length. A length of zero ends the stream. */
  public static byte[] messagePrefix(int length) {
    return ByteBuffer.allocate(2 * Integer.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(MessageSerializer.IPC_CONTINUATION_TOKEN)
        .putInt(length)
        .array();
  }

  @Override
  public byte[] page(byte[] page) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(page.length);
    Pages.read(
        page,
        root -> {
          try (Batch batch = new Batch()) {
            for (int i = 0; i < columns.size(); i++) {
              batch.add(columns.get(i).type(), root.getVector(i));
            }
            out.writeBytes(
                message(new ArrowRecordBatch(root.getRowCount(), batch.nodes, batch.buffers)));
          }
        });
    return out.toByteArray();
  }

  @Override
  public byte[] literals(List<List<Literal>> rows) {
    if (rows.isEmpty()) {
      return new byte[0];
    }
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema(), Pages.ALLOCATOR)) {
      for (int row = 0; row < rows.size(); row++) {
        for (int i = 0; i < columns.size(); i++) {
          String text = rows.get(row).get(i).text();
          if (text != null) {
            set(root.getVector(i), row, columns.get(i).type(), text);
          }
        }
      }
      root.setRowCount(rows.size());
      return message(new VectorUnloader(root).getRecordBatch());
    }
  }

  private Schema schema() {
    return new Schema(
        columns.stream().map(column -> ClientFields.of(column.name(), column.type())).toList());
  }

  private static void set(FieldVector vector, int row, Type type, String text) {
    switch (type.kind()) {
      case BOOLEAN -> ((BitVector) vector).setSafe(row, Boolean.parseBoolean(text) ? 1 : 0);
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          ((BaseIntVector) vector).setWithPossibleTruncate(row, Long.parseLong(text));
      case REAL -> ((Float4Vector) vector).setSafe(row, Float.parseFloat(text));
      case DOUBLE -> ((Float8Vector) vector).setSafe(row, Double.parseDouble(text));
      case DECIMAL ->
          ((DecimalVector) vector).setSafe(row, new BigDecimal(text).setScale(type.scale()));
      case VARBINARY -> ((VarBinaryVector) vector).setSafe(row, HexFormat.of().parseHex(text));
      case DATE -> ((DateDayVector) vector).setSafe(row, (int) LocalDate.parse(text).toEpochDay());
      case TIME ->
          ((TimeMicroVector) vector).setSafe(row, LocalTime.parse(text).toNanoOfDay() / 1000);
      case TIMESTAMP, TIMESTAMP_WITH_TIME_ZONE ->
          ((TimeStampVector) vector).setSafe(row, ValueText.epochMillis(text) * 1000);
      case INTERVAL_YEAR_TO_MONTH ->
          ((IntervalYearVector) vector).setSafe(row, Integer.parseInt(text));
      case INTERVAL_DAY_TO_SECOND -> ((DurationVector) vector).setSafe(row, Long.parseLong(text));
      default ->
          ((VarCharVector) vector)
              .setSafe(row, ValueText.of(type, text).getBytes(StandardCharsets.UTF_8));
    }
  }

  private static byte[] message(ArrowRecordBatch batch) {
    try (batch) {
      return bytes(channel -> MessageSerializer.serialize(channel, batch));
    }
  }

  private static byte[] bytes(Messages messages) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      messages.writeTo(new WriteChannel(Channels.newChannel(out)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** A page's buffers as they are, but for the few types whose bytes differ for clients. */
  private static final class Batch implements AutoCloseable {
    final List<ArrowFieldNode> nodes = new ArrayList<>();
    final List<ArrowBuf> buffers = new ArrayList<>();
    private final List<FieldVector> converted = new ArrayList<>();

    void add(Type type, FieldVector internal) {
      FieldVector vector =
          switch (type.kind()) {
            case CHAR, TIME_WITH_TIME_ZONE, TIMESTAMP_WITH_TIME_ZONE -> convert(type, internal);
            default -> internal;
          };
      nodes.add(new ArrowFieldNode(vector.getValueCount(), vector.getNullCount()));
      buffers.addAll(vector.getFieldBuffers());
      List<Type.Field> children = ClientFields.children(type);
      for (int i = 0; i < children.size(); i++) {
        add(children.get(i).type(), vector.getChildrenFromFields().get(i));
      }
    }

    private FieldVector convert(Type type, FieldVector internal) {
      FieldVector vector = ClientFields.of("", type).createVector(Pages.ALLOCATOR);
      converted.add(vector);
      IntFunction<String> text = VectorText.of(type, internal);
      for (int row = 0; row < internal.getValueCount(); row++) {
        if (internal.isNull(row)) {
          continue;
        }
        if (vector instanceof TimeStampVector instants) {
          instants.setSafe(row, VectorText.zonedMillis(internal, row) * 1000);
        } else {
          set(vector, row, type, text.apply(row));
        }
      }
      vector.setValueCount(internal.getValueCount());
      return vector;
    }

    @Override
    public void close() {
      converted.forEach(FieldVector::close);
    }
  }
}
