package dev.stretto.scheduler.split;

import dev.stretto.catalog.SplitSource;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Lists some split sources one after another, in a query's turns. */
public final class Listing {
  private static final int PAGE = 10_000;

  private final Deque<SplitSource> sources;
  private final Turns turns;

  Listing(List<SplitSource> sources, Turns turns) {
    this.sources = new ArrayDeque<>(sources);
    this.turns = turns;
  }

  public boolean isFinished() {
    return sources.isEmpty();
  }

  /** Some more groups, perhaps none. One call is outstanding at a time, until it is finished. */
  public Future<List<SplitGroup>> next() {
    return turns
        .adopt(Future.fromCompletionStage(sources.getFirst().next(PAGE)))
        .map(
            listed -> {
              if (listed.last()) {
                sources.removeFirst().close();
              }
              return listed.groups();
            });
  }

  /** All the groups, for a scan that each task reads whole. */
  public Future<Batch> all() {
    Promise<Batch> all = Promise.promise();
    collect(new ArrayList<>(), all);
    return all.future();
  }

  void close() {
    sources.forEach(SplitSource::close);
    sources.clear();
  }

  private void collect(List<SplitGroup> soFar, Promise<Batch> all) {
    if (isFinished()) {
      all.complete(Batch.of(soFar));
      return;
    }
    turns.then(
        next(),
        groups -> {
          soFar.addAll(groups);
          collect(soFar, all);
        });
  }
}
