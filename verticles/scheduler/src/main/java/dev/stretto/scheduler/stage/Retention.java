package dev.stretto.scheduler.stage;

import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.scheduler.cluster.Share;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Output whose consumers have ended is of use only if their own output is lost. It is kept for that
 * case, oldest out first past a limit. With one worker it would be lost as well, so none is kept.
 */
public final class Retention {
  private final long limit;
  private final Share share;
  private final Set<StageRun> kept = new LinkedHashSet<>();

  public Retention(SchedulerSettings settings, Share share) {
    this.limit = settings.keptOutput().bytes();
    this.share = share;
  }

  void consumed(StageRun stage) {
    kept.add(stage);
    kept.removeIf(Retention::isWantedAgain);
    long allowed = share.workersUsed().size() > 1 ? limit : 0;
    long bytes = kept.stream().mapToLong(one -> one.output().bytes()).sum();
    for (StageRun oldest : List.copyOf(kept)) {
      if (bytes > allowed) {
        bytes -= oldest.output().bytes();
        kept.remove(oldest);
        oldest.releaseOutput();
      }
    }
  }

  private static boolean isWantedAgain(StageRun stage) {
    return stage.consumers().stream().anyMatch(consumer -> !consumer.execution().isDone());
  }
}
