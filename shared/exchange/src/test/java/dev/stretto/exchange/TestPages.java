package dev.stretto.exchange;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Pages of one bigint column. */
public final class TestPages {
  public static final Schema SCHEMA =
      new Schema(List.of(Field.nullable("n", new ArrowType.Int(64, true))));
  public static final QueryId QUERY = new QueryId("20270102_130624_00001_k3x9a");

  private TestPages() {}

  public static AttemptId attempt(int task) {
    return new AttemptId(QUERY, new StageId(1), task, 0);
  }

  public static byte[] page(long from, long to) {
    try (VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, Pages.ALLOCATOR)) {
      for (long n = from; n < to; n++) {
        ((BigIntVector) root.getVector(0)).setSafe((int) (n - from), n);
      }
      root.setRowCount((int) (to - from));
      return Pages.write(root);
    }
  }

  public static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  public static List<Long> values(List<byte[]> pages) {
    List<Long> values = new ArrayList<>();
    pages.forEach(page -> Pages.read(page, root -> values.addAll(values(root))));
    return values;
  }

  public static List<Long> values(VectorSchemaRoot root) {
    return IntStream.range(0, root.getRowCount())
        .mapToObj(((BigIntVector) root.getVector(0))::getObject)
        .toList();
  }

  public static List<Long> readAll(PageReader reader) {
    List<byte[]> pages = new ArrayList<>();
    PageReader.Chunk chunk;
    do {
      chunk = reader.next(100_000).await();
      pages.addAll(chunk.pages());
    } while (!chunk.last());
    return values(pages);
  }
}
