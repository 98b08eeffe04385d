package dev.stretto.exchange.page;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Units;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a task's batches into pages. With hash keys, a batch's last column is each row's bucket: a
 * counting sort groups the rows, and each bucket gathers its own until it has a page's worth.
 */
public final class Partitioner {
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final int MIN_PAGE_BYTES = 32 << 10;

  /** What all the unfinished pages of one task may hold together. */
  private static final int PENDING_BYTES = 8 << 20;

  /** A row is copied a few times on the heap, and running out of that ends the process. */
  private static final long MAX_ROW_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  public interface Sink {
    void add(int bucket, byte[] page);
  }

  private final PageFormat format;
  private final List<Layout> inputLayouts;
  private final boolean hashed;
  private final Sink sink;
  private final int pageBytes;
  private final @Nullable PageBuilder[] builders;
  private final List<Summary> summaries;
  private int[] sortedRows = {};

  /**
   * @param summaries each sees every row
   */
  public Partitioner(Schema input, OutputLayout layout, List<Summary> summaries, Sink sink) {
    List<Field> fields = input.getFields();
    hashed = !layout.hashKeys().isEmpty();
    format = new PageFormat(new Schema(fields.subList(0, fields.size() - (hashed ? 1 : 0))));
    inputLayouts = hashed ? Layout.of(fields) : format.layouts();
    builders = new PageBuilder[layout.buckets()];
    pageBytes =
        Math.max(MIN_PAGE_BYTES, Math.min(MAX_PAGE_BYTES / 2, PENDING_BYTES / builders.length));
    this.summaries = summaries;
    this.sink = sink;
  }

  public void write(VectorSchemaRoot root) {
    if (root.getRowCount() == 0) {
      return;
    }
    List<ColumnView> columns = ColumnView.of(inputLayouts, root.getFieldVectors());
    Batch batch = new Batch(root.getRowCount(), columns.subList(0, format.layouts().size()));
    summaries.forEach(summary -> summary.add(batch));
    long bytes = batch.byteSize();
    int rowsPerPage = (int) Math.max(1, pageBytes / rowBytes(batch, bytes));
    if (hashed) {
      int[] starts = sortByBucket(columns.get(columns.size() - 1));
      for (int bucket = 0; bucket < builders.length; bucket++) {
        gather(bucket, batch, sortedRows, starts[bucket], starts[bucket + 1], rowsPerPage);
      }
    } else if (bytes <= MAX_PAGE_BYTES) {
      sink.add(0, format.encode(batch));
    } else {
      gather(0, batch, batch.allRows(), 0, batch.rows(), rowsPerPage);
      flush();
    }
  }

  /** The average size of a row or, in a batch so large that it matters, the greatest. */
  private static long rowBytes(Batch batch, long bytes) {
    if (bytes <= PENDING_BYTES) {
      return Math.max(1, bytes / batch.rows());
    }
    long largest = batch.largestRowBytes();
    if (largest > MAX_ROW_BYTES) {
      throw new StrettoException(
          ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT,
          "A row of %s is larger than the %s that this worker's memory allows"
              .formatted(Units.formatBytes(largest), Units.formatBytes(MAX_ROW_BYTES)));
    }
    return largest;
  }

  /** Fills {@link #sortedRows}, and returns where each bucket starts in it and the last ends. */
  private int[] sortByBucket(ColumnView buckets) {
    if (buckets.nullCount() > 0 || buckets.layout().width() != Integer.BYTES) {
      throw new IllegalArgumentException("The last column does not hold bucket numbers");
    }
    int rows = buckets.length();
    int[] bucketOf = new int[rows];
    buckets.data().asIntBuffer().get(bucketOf);
    int[] starts = new int[builders.length + 1];
    for (int bucket : bucketOf) {
      starts[bucket + 1]++;
    }
    for (int bucket = 0; bucket < builders.length; bucket++) {
      starts[bucket + 1] += starts[bucket];
    }
    if (sortedRows.length < rows) {
      sortedRows = new int[rows];
    }
    int[] next = starts.clone();
    for (int row = 0; row < rows; row++) {
      sortedRows[next[bucketOf[row]]++] = row;
    }
    return starts;
  }

  private void gather(int bucket, Batch batch, int[] rows, int from, int to, int rowsPerPage) {
    for (int start = from; start < to; start += Math.min(rowsPerPage, to - start)) {
      PageBuilder builder = builders[bucket];
      if (builder == null) {
        builder = new PageBuilder(format);
        builders[bucket] = builder;
      }
      builder.append(batch, rows, start, start + Math.min(rowsPerPage, to - start));
      long size = builder.byteSize();
      if (size >= pageBytes / 8 * 7) {
        sink.add(bucket, builder.build());
      }
      if (size > 4L * pageBytes) {
        // Its arrays have grown for unusual rows, and every bucket's might.
        builders[bucket] = null;
      }
    }
  }

  /** Ends every unfinished page. */
  public void flush() {
    for (int bucket = 0; bucket < builders.length; bucket++) {
      PageBuilder builder = builders[bucket];
      if (builder != null && builder.rows() > 0) {
        sink.add(bucket, builder.build());
      }
    }
  }
}
