package dev.stretto.scheduler.stage;

import dev.stretto.scheduler.event.EventLoop.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a second attempt to a task that takes several times as long as its stage's others did. It
 * looks only near the stage's end, when half of the tasks have finished and none waits for a slot.
 */
final class Stragglers {
  private static final int SLOWDOWN = 4;
  private static final int SAMPLES = 64;

  private record Sample(long millis, Work work) {}

  private final StageRun stage;
  private final Deque<Sample> recent = new ArrayDeque<>();
  private final Set<Attempt> doubled = new HashSet<>();
  private @Nullable Deadline nextLook;

  Stragglers(StageRun stage) {
    this.stage = stage;
  }

  void finished(Attempt attempt) {
    if (recent.size() == SAMPLES) {
      recent.removeFirst();
    }
    recent.addLast(new Sample(attempt.times().workingMillis(), attempt.task().work()));
  }

  /** Sets the deadline, if there is now something to compare with. */
  void watch() {
    if (nextLook == null && isNearEnd()) {
      Attempt oldest = stage.live().oldest();
      lookIn(Math.max(1, minimumMillis() - oldest.times().workingMillis()));
    }
  }

  void stop() {
    if (nextLook != null) {
      nextLook.cancel();
      nextLook = null;
    }
  }

  private boolean isNearEnd() {
    return stage.hasPlacedAllTasks()
        && !stage.live().isEmpty()
        && !recent.isEmpty()
        && 2 * stage.output().finishedTasks() >= stage.tasks().size();
  }

  private void look() {
    nextLook = null;
    if (!isNearEnd()) {
      return;
    }
    Sample typical =
        recent.stream()
            .sorted(Comparator.comparingLong(Sample::millis))
            .toList()
            .get(recent.size() / 2);
    long soonest = Long.MAX_VALUE;
    for (Attempt attempt : stage.live().all()) {
      if (attempt.isSpeculative() || doubled.contains(attempt)) {
        continue;
      }
      long left = allowedMillis(attempt, typical) - attempt.times().workingMillis();
      if (left > 0) {
        soonest = Math.min(soonest, left);
      } else {
        doubled.add(attempt);
        attempt.task().speculate(attempt);
      }
    }
    if (soonest != Long.MAX_VALUE) {
      lookIn(soonest);
    }
  }

  /** A task that reads more than the typical one is skewed, not slow. */
  private long allowedMillis(Attempt attempt, Sample typical) {
    double size = (double) attempt.task().work().weight() / Math.max(1, typical.work().weight());
    return Math.max(minimumMillis(), (long) (SLOWDOWN * typical.millis() * Math.max(1, size)));
  }

  private long minimumMillis() {
    return stage.query().settings().stragglerMinimum().toMillis();
  }

  private void lookIn(long millis) {
    nextLook = stage.query().turns().after(Duration.ofMillis(millis), this::look);
  }
}
