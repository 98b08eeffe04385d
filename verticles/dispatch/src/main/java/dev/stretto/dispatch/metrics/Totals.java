package dev.stretto.dispatch.metrics;

import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.query.QueryObserver;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.status.QueryState;
import dev.stretto.model.status.TaskStats;
import dev.stretto.model.status.TaskStatus;
import dev.stretto.model.status.WaitReason;
import java.util.EnumMap;
import java.util.Map;

/**
 * What has been counted since the coordinator started. Plain sums, so counting loads no library.
 */
public final class Totals implements QueryObserver {
  long submitted;
  long finished;
  final Map<ErrorCode.Kind, Long> failed = new EnumMap<>(ErrorCode.Kind.class);
  long admitted;
  long queuedMillis;
  long elapsedMillis;
  long tasksStarted;
  long taskDelayMillis;
  long retries;
  long speculations;
  TaskStats tasks = TaskStats.NONE;

  @Override
  public void changed(Query query) {
    Failure failure = query.failure();
    if (query.waitingFor() == WaitReason.FIRST_POLL) {
      submitted++;
    } else if (query.state() == QueryState.PLANNING) {
      admitted++;
      queuedMillis += query.queuedMillis();
    } else if (failure != null) {
      failed.merge(failure.code().kind(), 1L, Long::sum);
    } else if (query.state() == QueryState.FINISHED) {
      finished++;
      elapsedMillis += query.elapsedMillis();
    }
  }

  @Override
  public void progressed(Query query, QueryProgress news) {
    for (TaskStatus task : news.tasks()) {
      if (task.state().isDone()) {
        count(task);
      }
    }
  }

  private void count(TaskStatus ended) {
    tasks = tasks.plus(ended.stats());
    if (ended.startedAt() > 0) {
      tasksStarted++;
      taskDelayMillis += Math.max(0, ended.startedAt() - ended.createdAt());
    }
    if (ended.speculative()) {
      speculations++;
    } else if (ended.attempt() > 0) {
      retries++;
    }
  }
}
