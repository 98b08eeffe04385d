package dev.stretto.catalog.files;

import dev.stretto.catalog.Background;
import dev.stretto.catalog.ListedSplits;
import dev.stretto.catalog.SplitSource;
import dev.stretto.model.table.SplitGroup;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out splits away from the caller's thread, a batch at a time. */
final class BackgroundSplits implements SplitSource {
  private final Supplier<Iterator<SplitGroup>> groups;
  private @Nullable SplitSource listed;

  BackgroundSplits(Supplier<Iterator<SplitGroup>> groups) {
    this.groups = groups;
  }

  @Override
  public CompletionStage<Batch> next(int maxGroups) {
    return CompletableFuture.supplyAsync(() -> listed().next(maxGroups), Background.THREADS)
        .thenCompose(batch -> batch);
  }

  private synchronized SplitSource listed() {
    if (listed == null) {
      listed = new ListedSplits(groups.get());
    }
    return listed;
  }
}
