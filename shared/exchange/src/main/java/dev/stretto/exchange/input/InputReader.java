package dev.stretto.exchange.input;

import dev.stretto.exchange.Pages;
import dev.stretto.exchange.page.Coalescer;
import dev.stretto.exchange.page.OrderedMerge;
import dev.stretto.exchange.page.PageFormat;
import dev.stretto.exchange.page.PageStream;
import dev.stretto.exchange.page.RowOrder;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** One input of a task as a single Arrow stream, which merges all its producers. */
public final class InputReader extends ArrowReader {
  private final PageFormat format;
  private final Inbox inbox;
  private final @Nullable RowOrder order;
  private final Idler idler;
  private PageFormat verified;
  private @Nullable PageStream pages;
  private long bytesRead;

  /**
   * @param order if each producer's rows are sorted, and the stream must be too
   */
  public InputReader(Schema schema, Inbox inbox, @Nullable RowOrder order, Idler idler) {
    super(Pages.ALLOCATOR);
    format = new PageFormat(schema);
    verified = format;
    this.inbox = inbox;
    this.order = order;
    this.idler = idler;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (pages == null) {
      pages = order == null ? inArrivalOrder() : inOrder(order);
    }
    byte[] page = pages.next();
    if (page != null) {
      PageFormat.load(page, getVectorSchemaRoot(), allocator);
    }
    return page != null;
  }

  private PageStream inArrivalOrder() {
    return new Coalescer(format, () -> receive(inbox.take(idler)), () -> receive(inbox.poll()));
  }

  private PageStream inOrder(RowOrder rowOrder) {
    List<PageStream> producers =
        inbox.separately(idler).stream()
            .<PageStream>map(feed -> () -> receive(feed.get()))
            .toList();
    return producers.size() == 1 ? producers.get(0) : new OrderedMerge(format, rowOrder, producers);
  }

  /** Bytes read as the wrong type would be wrong rows, so a producer's types are checked. */
  private byte @Nullable [] receive(byte @Nullable [] page) {
    if (page == null) {
      return null;
    }
    if (!verified.describes(page)) {
      PageFormat found = PageFormat.of(page);
      if (!found.hasTypesOf(format)) {
        throw new IllegalStateException(
            "Expected rows of " + format.schema() + ", but a task sent " + found.schema());
      }
      verified = found;
    }
    bytesRead += page.length;
    return page;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() {
    inbox.close();
  }

  @Override
  protected Schema readSchema() {
    return format.schema();
  }
}
