package dev.stretto.exchange.page;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted streams into one. */
public final class OrderedMerge implements PageStream {
  private static final int PAGE_BYTES = 256 << 10;

  private final PageFormat format;
  private final PageBuilder builder;
  private final PriorityQueue<Head> heads;
  private final Comparator<Head> order;

  /** Blocks until each stream has given its first page. */
  public OrderedMerge(PageFormat format, RowOrder rowOrder, List<PageStream> streams) {
    this.format = format;
    builder = new PageBuilder(format);
    order = (a, b) -> rowOrder.compare(a.batch, a.row, b.batch, b.row);
    heads = new PriorityQueue<>(order);
    streams.forEach(this::pushNextPage);
  }

  private void pushNextPage(PageStream stream) {
    byte[] page = stream.next();
    if (page != null) {
      heads.add(new Head(stream, format.view(page)));
    }
  }

  @Override
  public byte @Nullable [] next() {
    while (!heads.isEmpty() && builder.byteSize() < PAGE_BYTES) {
      Head least = heads.remove();
      Head rival = heads.peek();
      int start = least.row;
      do {
        least.row++;
      } while (least.row < least.rows.length
          && (rival == null || order.compare(least, rival) <= 0));
      builder.append(least.batch, least.rows, start, least.row);
      if (least.row < least.rows.length) {
        heads.add(least);
      } else {
        pushNextPage(least.stream);
      }
    }
    return builder.rows() == 0 ? null : builder.build();
  }

  /** The first row of a stream that has not been merged. */
  private static final class Head {
    final PageStream stream;
    final Batch batch;
    final int[] rows;
    int row;

    Head(PageStream stream, Batch batch) {
      this.stream = stream;
      this.batch = batch;
      rows = batch.allRows();
    }
  }
}
