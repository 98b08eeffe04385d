package dev.stretto.scheduler.stage;

import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.scheduler.event.Condition;
import dev.stretto.scheduler.event.Turns;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The attempts of a stage that may be read, at most one for each task, and those who read them. */
public final class StageOutput {
  /** Follows the attempts as they are published. */
  public interface Follower {
    /** The attempt may be read from now on. {@link #outputChanged} follows. */
    void offer(Attempt producer);

    /** An attempt was offered, has finished or was withdrawn, or the output is complete. */
    void outputChanged();
  }

  /** A follower that reads the rows: one input of a consumer's attempt, or the client. */
  public interface Reader extends Follower {

    /** Whether more output would only pile up. */
    boolean isFarBehind();
  }

  private final StageRun stage;
  private final Set<Attempt> published = new LinkedHashSet<>();
  private final Set<Follower> followers = new LinkedHashSet<>();
  private final Map<Integer, Long> bucketBytes = new HashMap<>();
  private final Condition wanted;
  private int finishedTasks;
  private long bytes;
  private boolean hasRows;

  StageOutput(StageRun stage, Turns turns) {
    this.stage = stage;
    this.wanted = new Condition(turns, this::isWanted);
  }

  /** Offers the follower every attempt that is published, now and later. */
  public void subscribe(Follower follower) {
    followers.add(follower);
    published.forEach(follower::offer);
  }

  void unsubscribe(Follower follower) {
    followers.remove(follower);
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

  /**
   * Whether attempts may be read as they run. Writers are scaled by sizes that only the end gives.
   */
  boolean streams() {
    return !stage.plan().materialized()
        && stage.consumers().stream()
            .noneMatch(consumer -> consumer.plan().distribution() == Distribution.SCALED);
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
      followers.forEach(follower -> follower.offer(attempt));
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
    List.copyOf(followers).forEach(Follower::outputChanged);
    stage.consumers().forEach(consumer -> consumer.inputs().recheck());
    wanted.recheck();
  }

  private boolean isWanted() {
    boolean anyBehind = false;
    for (Follower follower : followers) {
      if (follower instanceof Reader reader) {
        if (!reader.isFarBehind()) {
          return true;
        }
        anyBehind = true;
      }
    }
    return !anyBehind;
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
