package dev.stretto.catalog;

import dev.stretto.model.table.SplitGroup;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Lists splits without blocking the caller. One request is outstanding at a time. */
public interface SplitSource {
  record Batch(List<SplitGroup> groups, boolean last) {}

  /** May complete at once, or later on any thread. */
  CompletionStage<Batch> next(int maxGroups);

  /** Stops the listing early. */
  default void close() {}
}
