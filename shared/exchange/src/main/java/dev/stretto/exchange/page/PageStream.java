package dev.stretto.exchange.page;

import org.jspecify.annotations.Nullable;

/** Pages, one after another. */
public interface PageStream {
  /** Blocks until there is a page. Returns null at the end. */
  byte @Nullable [] next();
}
