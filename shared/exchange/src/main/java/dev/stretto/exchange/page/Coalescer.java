package dev.stretto.exchange.page;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins small pages that have already arrived, since each batch given to DuckDB has a fixed cost.
 */
public final class Coalescer implements PageStream {
  private static final int SMALL_BYTES = 128 << 10;
  private static final int TARGET_BYTES = 512 << 10;

  private final PageFormat format;
  private final PageStream source;
  private final Supplier<byte @Nullable []> arrived;
  private final PageBuilder builder;
  private byte @Nullable [] held;

  /**
   * @param arrived gives the source's next page only if that takes no waiting
   */
  public Coalescer(PageFormat format, PageStream source, Supplier<byte @Nullable []> arrived) {
    this.format = format;
    this.source = source;
    this.arrived = arrived;
    builder = new PageBuilder(format);
  }

  @Override
  public byte @Nullable [] next() {
    byte[] first = held != null ? held : source.next();
    held = isSmall(first) ? arrived.get() : null;
    if (first == null || !isSmall(held)) {
      return first;
    }
    append(first);
    while (held != null && isSmall(held) && builder.byteSize() < TARGET_BYTES) {
      append(held);
      held = arrived.get();
    }
    return builder.build();
  }

  private static boolean isSmall(byte @Nullable [] page) {
    return page != null && page.length < SMALL_BYTES;
  }

  private void append(byte[] page) {
    Batch batch = format.view(page);
    builder.append(batch, batch.allRows(), 0, batch.rows());
  }
}
