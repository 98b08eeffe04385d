package dev.stretto.scheduler.stage;

import static dev.stretto.model.error.Failure.retriable;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.task.TaskSpec.Room;
import dev.stretto.scheduler.cluster.Worker;
import dev.stretto.scheduler.event.Turns;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what each fault costs a query. It only discards attempts: a task that is left without one
 * runs again by itself, if its output is still wanted. A fault that cannot be survived is thrown,
 * which fails the query.
 */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /** Time for a producer that failed to say why, before it is blamed for being unreadable. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private final QueryId query;
  private final SchedulerSettings settings;
  private final Turns turns;
  private final Function<AttemptId, Optional<Attempt>> attempts;
  private final Map<StageId, Integer> faultsBySection = new HashMap<>();

  public Recovery(
      QueryId query,
      SchedulerSettings settings,
      Turns turns,
      Function<AttemptId, Optional<Attempt>> attempts) {
    this.query = query;
    this.settings = settings;
    this.turns = turns;
    this.attempts = attempts;
  }

  /** All that ran on the worker is gone, and all output that it kept. */
  public void workerLost(Worker worker, Collection<StageRun> stages) {
    List<Attempt> lost =
        stages.stream()
            .flatMap(StageRun::attempts)
            .filter(attempt -> attempt.worker() == worker && isNeeded(attempt))
            .toList();
    if (lost.isEmpty()) {
      return;
    }
    LOG.info("{}: lost {} attempts with worker {}", query, lost.size(), worker);
    Failure cause = retriable(ErrorCode.REMOTE_HOST_GONE, "Worker " + worker + " was lost");
    lost.stream().filter(Attempt::isLive).forEach(attempt -> suspect(attempt, cause));
    lost.stream()
        .map(attempt -> attempt.task().stage().section())
        .distinct()
        .forEach(section -> charge(section, cause));
    // The suspects queue first, so that they can clear themselves before another worker dies.
    lost.stream()
        .sorted(Comparator.comparing(Attempt::isFinished))
        .forEach(attempt -> attempt.task().discard(attempt, TaskState.FAILED, cause));
  }

  /** The worker says that the attempt ended without finishing, and nobody had asked it to. */
  void failed(Attempt attempt, TaskUpdate update) {
    Failure cause =
        Objects.requireNonNullElseGet(
            update.failure(),
            () ->
                retriable(ErrorCode.REMOTE_TASK_ERROR, "Its worker dropped task " + attempt.id()));
    RetryHistory history = attempt.task().history();
    if (update.lostInput() != null) {
      attempts
          .apply(update.lostInput())
          .ifPresent(producer -> history.holdUntil(unreadable(producer, cause)));
    } else if (cause.code() == ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT
        && attempt.slot().demand().room() != Room.ALONE) {
      history.ranOutOfMemory();
    } else if (update.state() != TaskState.FAILED
        || cause.code() == ErrorCode.SERVER_SHUTTING_DOWN) {
      history.avoid(attempt.worker());
      charge(attempt.task().stage().section(), cause);
    } else {
      countError(attempt, cause);
    }
    retry(attempt, cause);
  }

  /** The worker is alive but does not know the attempt: it never got it, or has dropped it. */
  void fellSilent(Attempt attempt) {
    if (attempt.isLive()) {
      Failure cause =
          retriable(
              ErrorCode.REMOTE_TASK_ERROR,
              "Worker %s gave no word of task %s".formatted(attempt.worker(), attempt.id()));
      attempt.slot().benchWorker();
      countError(attempt, cause);
      retry(attempt, cause);
    }
  }

  /** Somebody could not read the attempt's output. Completes when it is no longer on offer. */
  public Future<Void> unreadable(Attempt producer, Failure cause) {
    Promise<Void> settled = Promise.promise();
    Future<?> heard =
        producer.isLive()
            ? Future.any(producer.ended(), turns.after(LAST_WORDS))
            : Future.succeededFuture();
    turns.when(
        heard,
        unused -> {
          if (isNeeded(producer)) {
            giveUpOutputsBeside(producer, cause);
          }
          settled.complete();
        });
    return settled.future();
  }

  /**
   * A published attempt is gone. A reader that is still being given producers cannot tell the next
   * attempt's rows from those it has, and starts again. A sealed one may have read all it needs.
   */
  static void withdrawn(Attempt attempt, @Nullable Failure cause) {
    if (attempt.hasReachedClient()) {
      throw cannotContinue(cause);
    }
    for (Feed feed : List.copyOf(attempt.readers())) {
      Attempt reader = feed.consumer();
      if (reader.isLive() && feed.isSealed() && cause != null) {
        reader.doubt(cause);
      } else if (reader.isLive()) {
        reader.task().discard(reader, TaskState.ABORTED, cause);
      }
    }
  }

  /** Discards all that was made from the attempt's rows, however far downstream. */
  static void voidReaders(Attempt attempt, @Nullable Failure cause) {
    List<Feed> readers = List.copyOf(attempt.readers());
    for (Feed feed : readers) {
      feed.consumer().task().discard(feed.consumer(), TaskState.ABORTED, cause);
    }
    attempt.readers().clear();
    readers.forEach(feed -> voidReaders(feed.consumer(), cause));
  }

  /** Whether the client has rows that were made from this attempt's. */
  static boolean reachesClient(Attempt attempt) {
    return reachesClient(attempt, new HashSet<>());
  }

  private static boolean reachesClient(Attempt attempt, Set<Attempt> seen) {
    return seen.add(attempt)
        && (attempt.hasReachedClient()
            || attempt.readers().stream().anyMatch(feed -> reachesClient(feed.consumer(), seen)));
  }

  private void retry(Attempt attempt, Failure cause) {
    LOG.info(
        "{}: attempt {} on {} failed: {}", query, attempt.id(), attempt.worker(), cause.message());
    attempt.task().discard(attempt, TaskState.FAILED, cause);
  }

  /** Only an internal error can go away: the user's, the data's and a full disk's would recur. */
  private void countError(Attempt attempt, Failure cause) {
    if (cause.code().kind() != ErrorCode.Kind.INTERNAL_ERROR
        || attempt.task().history().erredOn(attempt.worker()) > settings.taskRetries()) {
      throw attempt.task().stage().fail(attempt, cause);
    }
    charge(attempt.task().stage().section(), cause);
  }

  /** Its worker is probably dead, so the stage's other output there is not worth a try each. */
  private void giveUpOutputsBeside(Attempt producer, Failure cause) {
    StageRun stage = producer.task().stage();
    charge(stage.section(), cause);
    producer.slot().benchWorker();
    for (Attempt attempt : stage.attempts().toList()) {
      boolean beside =
          attempt.worker() == producer.worker()
              && attempt.isFinished()
              && isNeeded(attempt)
              && !attempt.hasReachedClient();
      if (attempt == producer || beside) {
        attempt.task().history().avoid(attempt.worker());
        attempt.task().discard(attempt, TaskState.FAILED, cause);
      }
    }
  }

  /**
   * Any task may have crashed the worker that died under it. Its last try is alone, so that it
   * takes no other task along, and spares the last worker, if any has survived.
   */
  private void suspect(Attempt attempt, Failure cause) {
    if (!attempt.wasAcknowledged()) {
      return;
    }
    StageRun stage = attempt.task().stage();
    RetryHistory history = attempt.task().history();
    int crashes = history.crashed();
    if (crashes >= settings.crashLimit()) {
      String message =
          "%d workers died while they ran task %s, which may be what crashes them"
              .formatted(crashes, attempt.id());
      throw stage.fail(attempt, retriable(cause.code(), message));
    }
    if (crashes == settings.crashLimit() - 1) {
      history.suspect(stage.query().share().cluster().workers() > 0);
    }
  }

  private void charge(StageId section, Failure cause) {
    if (faultsBySection.merge(section, 1, Integer::sum) > settings.sectionRetries()) {
      String message =
          "Gave up after %d retries in the section of stage %s. %s"
              .formatted(settings.sectionRetries(), section, cause.message());
      throw new StrettoException(retriable(cause.code(), message));
    }
  }

  private static boolean isNeeded(Attempt attempt) {
    return !attempt.isDiscarded() && !attempt.isConsumed();
  }

  private static StrettoException cannotContinue(@Nullable Failure cause) {
    String advice = "Rows already sent cannot be continued exactly: run the query again";
    return new StrettoException(
        cause == null
            ? retriable(ErrorCode.REMOTE_TASK_ERROR, advice)
            : retriable(cause.code(), cause.message() + ". " + advice));
  }
}
