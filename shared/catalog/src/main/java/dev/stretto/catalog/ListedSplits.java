package dev.stretto.catalog;

import dev.stretto.model.table.SplitGroup;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Hands out groups that are already known, or take no I/O to work out. */
public final class ListedSplits implements SplitSource {
  private final Iterator<SplitGroup> groups;

  public ListedSplits(Iterator<SplitGroup> groups) {
    this.groups = groups;
  }

  @Override
  public CompletionStage<Batch> next(int maxGroups) {
    List<SplitGroup> batch = new ArrayList<>();
    while (batch.size() < maxGroups && groups.hasNext()) {
      batch.add(groups.next());
    }
    return CompletableFuture.completedFuture(new Batch(batch, !groups.hasNext()));
  }
}
