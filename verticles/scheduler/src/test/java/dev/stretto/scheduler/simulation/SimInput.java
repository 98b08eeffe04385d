package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One input of a simulated task: its producers, which may be told of twice or out of order. */
final class SimInput {
  private final RemoteSource source;
  private final List<Integer> buckets;
  private final Map<Integer, OutputLocation> producers = new HashMap<>();
  private int sealedCount = -1;
  private int read;
  private Rows rows = Rows.NONE;

  SimInput(RemoteSource source, TaskInput input) {
    this.source = source;
    this.buckets = input.buckets();
    add(0, input.producers(), input.sealed() ? input.producers().size() : -1);
  }

  SourceId id() {
    return source.id();
  }

  void add(int firstIndex, List<OutputLocation> more, int sealedAt) {
    for (int i = 0; i < more.size(); i++) {
      producers.put(firstIndex + i, more.get(i));
    }
    sealedCount = Math.max(sealedCount, sealedAt);
  }

  /** The next producer to read, or null if none is known. */
  OutputLocation next() {
    return producers.get(read);
  }

  boolean isExhausted() {
    return read == sealedCount;
  }

  /** Gives how many rows were for this task. */
  long consume(Rows output, int outputBuckets) {
    long before = rows.count();
    read++;
    buckets.forEach(bucket -> rows = rows.plus(output.bucket(bucket, outputBuckets)));
    return rows.count() - before;
  }

  boolean isReplicated() {
    return source.replicated();
  }

  Rows rows() {
    return source.replicated() ? rows.asBroadcastOf(source.stage()) : rows;
  }
}
