package dev.stretto.scheduler.query;

import dev.stretto.exchange.PageReader;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.scheduler.event.EventLoop.Deadline;
import dev.stretto.scheduler.stage.Attempt;
import dev.stretto.scheduler.stage.QueryContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one root attempt's output, and holds its first pages back until the attempt has finished or
 * has outgrown them. Up to then the task can run again with the client none the wiser.
 */
final class HeldPages {
  /** How long a task that streams its rows may keep the client from the first of them. */
  private static final Duration FIRST_ROWS_PATIENCE = Duration.ofSeconds(1);

  private static final Duration LATER_ROWS_PATIENCE = Duration.ofMillis(50);

  private final Attempt attempt;
  private final QueryContext query;
  private final OutputReader outputs;
  private final boolean blocking;
  private final Runnable onChange;
  private final List<byte[]> pages = new ArrayList<>();
  private @Nullable PageReader stream;
  private @Nullable Deadline patience;
  private long heldBytes;
  private long wantedBytes;
  private boolean reading;
  private boolean drained;
  private boolean overdue;

  HeldPages(
      Attempt attempt,
      QueryContext query,
      OutputReader outputs,
      boolean blocking,
      Runnable onChange) {
    this.attempt = attempt;
    this.query = query;
    this.outputs = outputs;
    this.blocking = blocking;
    this.onChange = onChange;
  }

  Attempt attempt() {
    return attempt;
  }

  /** Reads on until about this much is held. */
  void want(int targetBytes) {
    long heldBack = attempt.hasReachedClient() ? 1 : query.settings().heldResults().bytes();
    wantedBytes = Math.max(targetBytes, heldBack);
    List<byte[]> inline = attempt.isFinished() ? inlinePages() : null;
    if (inline != null && !attempt.hasReachedClient()) {
      close();
      pages.clear();
      pages.addAll(inline);
      drained = true;
    }
    readMore();
  }

  /** Whether all of the attempt's remaining pages are here, and it has finished. */
  boolean isWhole() {
    return drained && attempt.isFinished();
  }

  boolean isReady() {
    return isWhole() || heldBytes >= wantedBytes || (overdue && !pages.isEmpty());
  }

  /** Hands the pages over to the client, for good. */
  List<byte[]> take() {
    List<byte[]> taken = List.copyOf(pages);
    if (!taken.isEmpty()) {
      attempt.markDelivered();
    }
    pages.clear();
    heldBytes = 0;
    stopClock();
    return taken;
  }

  void close() {
    stopClock();
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }

  private @Nullable List<byte[]> inlinePages() {
    TaskOutput output = attempt.output();
    return output.bucketRows().stream().allMatch(rows -> rows == 0) ? List.of() : output.inline();
  }

  private void readMore() {
    if (reading || drained || heldBytes >= wantedBytes) {
      return;
    }
    if (stream == null) {
      stream = outputs.open(attempt.location());
    }
    reading = true;
    int missing = (int) Math.min(Integer.MAX_VALUE, wantedBytes - heldBytes);
    query.turns().then(query.turns().adopt(stream.next(missing)), this::arrived, this::broke);
  }

  private void arrived(PageReader.Chunk chunk) {
    if (stream == null) {
      return;
    }
    reading = false;
    drained = chunk.last();
    pages.addAll(chunk.pages());
    heldBytes += chunk.pages().stream().mapToLong(page -> page.length).sum();
    if (patience == null && (attempt.hasReachedClient() || !blocking)) {
      Duration wait = attempt.hasReachedClient() ? LATER_ROWS_PATIENCE : FIRST_ROWS_PATIENCE;
      patience = query.turns().after(wait, this::losePatience);
    }
    readMore();
    onChange.run();
  }

  private void broke(Throwable cause) {
    if (stream != null) {
      String message =
          "The output of task %s could not be read: %s".formatted(attempt.id(), cause.getMessage());
      query.recovery().unreadable(attempt, Failure.of(ErrorCode.PAGE_TRANSPORT_ERROR, message));
    }
  }

  private void losePatience() {
    overdue = true;
    onChange.run();
  }

  private void stopClock() {
    overdue = false;
    if (patience != null) {
      patience.cancel();
      patience = null;
    }
  }
}
