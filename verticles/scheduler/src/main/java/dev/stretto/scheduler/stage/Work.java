package dev.stretto.scheduler.stage;

import dev.stretto.model.table.Split;
import dev.stretto.scheduler.split.Batch;
import dev.stretto.scheduler.stage.StageInputs.Portion;
import java.util.ArrayList;
import java.util.List;

/**
 * What a task reads, which is the same for every attempt.
 *
 * @param batch its own splits
 * @param replicated the splits that every task of the stage reads
 */
record Work(Batch batch, Batch replicated, List<Portion> inputs) {
  List<Split> splits() {
    List<Split> splits = new ArrayList<>();
    batch.groups().forEach(group -> splits.addAll(group.splits()));
    replicated.groups().forEach(group -> splits.addAll(group.splits()));
    return splits;
  }

  /** Its own splits, for progress. A task with none counts as one, as in Presto. */
  int splitCount() {
    return Math.max(1, batch.groups().size());
  }

  /** About how many bytes it reads, as far as its producers have finished. */
  long weight() {
    return batch.weight()
        + replicated.weight()
        + inputs.stream()
            .mapToLong(portion -> portion.input().producer().output().bytesIn(portion.buckets()))
            .sum();
  }
}
