package dev.stretto.scheduler.stage;

import dev.stretto.scheduler.event.Condition;
import dev.stretto.scheduler.event.Turns;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The attempts of a stage that may be read, at most one for each task, and those who read them. */
public final class StageOutput {
  /** One input of a consumer's attempt, or the client. */
  public interface Reader {
    /** The attempt may be read from now on. {@link #outputChanged} follows. */
    void offer(Attempt producer);

    /** An attempt was offered, has finished or was withdrawn, or the output is complete. */
    void outputChanged();

    /** Whether more output would only pile up. */
    boolean isFarBehind();
  }

  private final StageRun stage;
  private final Set<Attempt> published = new LinkedHashSet<>();
  private final Set<Reader> readers = new LinkedHashSet<>();
  private final Map<Integer, Long> bucketBytes = new HashMap<>();
  private final Condition wanted;
  private int finishedTasks;
  private long bytes;
  private boolean hasRows;

  StageOutput(StageRun stage, Turns turns) {
    this.stage = stage;
    this.wanted = new Condition(turns, this::isWanted);
  }

  /** Offers the reader every attempt that is published, now and later. */
  public void subscribe(Reader reader) {
    readers.add(reader);
    published.forEach(reader::offer);
  }

  void unsubscribe(Reader reader) {
    readers.remove(reader);
    wanted.recheck();
  }

  /** Every task there will be has finished, and its output is still there. */
  public boolean isComplete() {
    return stage.hasAllTasks() && finishedTasks == stage.tasks().size();
  }

  /** Holds unless all readers are far behind. One that is starved must never wait on the rest. */
  public Condition wanted() {
    return wanted;
  }

  /** The size of the finished output that is kept. */
  public long bytes() {
    return bytes;
  }

  long bytesIn(List<Integer> buckets) {
    return buckets.stream().mapToLong(bucket -> bucketBytes.getOrDefault(bucket, 0L)).sum();
  }

  boolean hasRows() {
    return hasRows;
  }

  int finishedTasks() {
    return finishedTasks;
  }

  void publish(Attempt attempt) {
    hasRows = hasRows || attempt.hasRows();
    if (attempt.isFinished()) {
      count(attempt, 1);
    }
    if (published.add(attempt)) {
      readers.forEach(reader -> reader.offer(attempt));
    }
    changed();
  }

  void withdraw(Attempt attempt) {
    published.remove(attempt);
    if (attempt.isFinished()) {
      count(attempt, -1);
    }
    changed();
  }

  void changed() {
    List.copyOf(readers).forEach(Reader::outputChanged);
    stage.consumers().forEach(consumer -> consumer.inputs().recheck());
    wanted.recheck();
  }

  private boolean isWanted() {
    for (Reader reader : readers) {
      if (!reader.isFarBehind()) {
        return true;
      }
    }
    return readers.isEmpty();
  }

  private void count(Attempt attempt, int sign) {
    finishedTasks += sign;
    List<Long> sizes = attempt.output().bucketBytes();
    for (int bucket = 0; bucket < sizes.size(); bucket++) {
      bucketBytes.merge(bucket, sign * sizes.get(bucket), Long::sum);
      bytes += sign * sizes.get(bucket);
    }
  }
}
