package dev.stretto.catalog.files;

import dev.stretto.catalog.SplitSource;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.files.scan.FileSplits;
import dev.stretto.catalog.files.scan.Snapshot;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode.Scan;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A table that is scanned while it is listed. Each snapshot of more of its files adds their splits
 * to its scans, for as long as they can be read the way that the first snapshot's are.
 */
final class GrowingTable {
  /** The last step has no next. */
  private record Step(Snapshot snapshot, @Nullable CompletableFuture<Step> next) {}

  private final Table table;
  private volatile Step latest;

  /** The snapshot has about this share of the table's files. */
  GrowingTable(Snapshot first, double share) {
    this.table = first.extrapolated(share);
    this.latest = new Step(first, new CompletableFuture<>());
  }

  Table table() {
    return table;
  }

  /** Returns false, now and from now on, if the snapshot does not go with those before it. */
  boolean grow(Snapshot more, boolean last) {
    CompletableFuture<Step> awaited = Objects.requireNonNull(latest.next());
    if (awaited.isDone() || !more.continues(latest.snapshot())) {
      abandon();
      return false;
    }
    latest = new Step(more, last ? null : new CompletableFuture<>());
    return awaited.complete(latest);
  }

  /** Fails its scans, unless they have all their splits. */
  void abandon() {
    CompletableFuture<Step> awaited = latest.next();
    if (awaited != null) {
      awaited.completeExceptionally(
          new StrettoException(
              ErrorCode.BAD_DATA, table.handle() + " is not as its first files showed it"));
    }
  }

  SplitSource splits(Scan scan) {
    return new Splits(scan);
  }

  private final class Splits implements SplitSource {
    private final Scan scan;
    private @Nullable CompletableFuture<Step> awaited = CompletableFuture.completedFuture(latest);
    private @Nullable SplitSource current;
    private int files;

    Splits(Scan scan) {
      this.scan = scan;
    }

    @Override
    public synchronized CompletionStage<Batch> next(int maxGroups) {
      return current != null
          ? current.next(maxGroups).thenApply(this::handOut)
          : Objects.requireNonNull(awaited)
              .thenAccept(this::take)
              .thenCompose(taken -> next(maxGroups));
    }

    private synchronized void take(Step step) {
      int first = files;
      current = new BackgroundSplits(() -> new FileSplits(step.snapshot(), first, scan));
      files = step.snapshot().files();
      awaited = step.next();
    }

    private synchronized Batch handOut(Batch batch) {
      if (batch.last()) {
        current = null;
      }
      return new Batch(batch.groups(), batch.last() && awaited == null);
    }
  }
}
