package dev.stretto.catalog.files;

import dev.stretto.catalog.ListedSplits;
import dev.stretto.catalog.SplitSource;
import dev.stretto.model.table.SplitGroup;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out splits away from the caller's thread, a batch at a time. */
final class BackgroundSplits implements SplitSource {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "file-splits");
            thread.setDaemon(true);
            return thread;
          });

  private final Supplier<Iterator<SplitGroup>> groups;
  private @Nullable SplitSource listed;

  BackgroundSplits(Supplier<Iterator<SplitGroup>> groups) {
    this.groups = groups;
  }

  @Override
  public CompletionStage<Batch> next(int maxGroups) {
    return CompletableFuture.supplyAsync(() -> listed().next(maxGroups), THREADS)
        .thenCompose(batch -> batch);
  }

  private synchronized SplitSource listed() {
    if (listed == null) {
      listed = new ListedSplits(groups.get());
    }
    return listed;
  }
}
