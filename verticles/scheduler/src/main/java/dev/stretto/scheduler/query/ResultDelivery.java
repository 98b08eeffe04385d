package dev.stretto.scheduler.query;

import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.table.Written;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.scheduler.event.Condition;
import dev.stretto.scheduler.stage.Attempt;
import dev.stretto.scheduler.stage.Fragments;
import dev.stretto.scheduler.stage.QueryContext;
import dev.stretto.scheduler.stage.StageGraph;
import dev.stretto.scheduler.stage.StageOutput;
import dev.stretto.scheduler.stage.StageRun;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the root stage for the client, one task's output after another. */
final class ResultDelivery implements StageOutput.Reader {
  private final QueryContext query;
  private final StageRun root;
  private final OutputReader outputs;
  private final boolean blocking;
  private final Set<Attempt> unread = new LinkedHashSet<>();
  private final Condition news;
  private @Nullable HeldPages current;
  private long consumedBytes;
  private boolean changed;

  ResultDelivery(QueryContext query, StageRun root, OutputReader outputs) {
    this.query = query;
    this.root = root;
    this.outputs = outputs;
    this.blocking = Fragments.blocks(root.plan().fragment());
    this.news = new Condition(query.turns(), () -> changed);
    root.output().subscribe(this);
  }

  /** Completes once there are rows, or it is known that there are no more. */
  Future<Results> next(int targetBytes) {
    Promise<Results> results = Promise.promise();
    answer(results, targetBytes);
    return results.future();
  }

  void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  @Override
  public void offer(Attempt producer) {
    unread.add(producer);
  }

  @Override
  public void outputChanged() {
    changed = true;
    news.recheck();
  }

  @Override
  public boolean isFarBehind() {
    return root.output().bytes() - consumedBytes > query.settings().maxBacklog().bytes()
        || root.hasParkedAttempt();
  }

  private void answer(Promise<Results> results, int targetBytes) {
    changed = false;
    List<byte[]> pages = takeReadyPages(targetBytes);
    if (current == null && nextUnread().isEmpty() && root.output().isComplete()) {
      results.complete(new Results(query.id(), pages, true, written()));
    } else if (!pages.isEmpty()) {
      results.complete(new Results(query.id(), pages, false, List.of()));
    } else {
      query.turns().then(news.reached(), unused -> answer(results, targetBytes));
    }
  }

  private List<byte[]> takeReadyPages(int targetBytes) {
    List<byte[]> pages = new ArrayList<>();
    long bytes = 0;
    for (HeldPages held = reading(); held != null; held = reading()) {
      held.want(targetBytes);
      if (bytes >= Math.max(1, targetBytes) || !held.isReady()) {
        break;
      }
      List<byte[]> taken = held.take();
      pages.addAll(taken);
      bytes += taken.stream().mapToLong(page -> page.length).sum();
      if (held.isWhole()) {
        consumed(held.attempt());
      }
    }
    return pages;
  }

  /** Stays with one attempt to its end, unless that is withdrawn before the client has seen it. */
  private @Nullable HeldPages reading() {
    if (current != null && current.attempt().isDiscarded()) {
      close();
    }
    if (current == null) {
      current =
          nextUnread()
              .map(attempt -> new HeldPages(attempt, query, outputs, blocking, this::outputChanged))
              .orElse(null);
    }
    return current;
  }

  /** A finished attempt first, since a running one may keep the client waiting. */
  private Optional<Attempt> nextUnread() {
    Attempt running = null;
    for (Iterator<Attempt> each = unread.iterator(); each.hasNext(); ) {
      Attempt attempt = each.next();
      if (attempt.isDiscarded()) {
        each.remove();
      } else if (attempt.isFinished()) {
        return Optional.of(attempt);
      } else if (running == null) {
        running = attempt;
      }
    }
    return Optional.ofNullable(running);
  }

  private void consumed(Attempt attempt) {
    close();
    unread.remove(attempt);
    consumedBytes += attempt.output().bucketBytes().stream().mapToLong(Long::longValue).sum();
    attempt.markConsumed();
    root.output().wanted().recheck();
  }

  private List<Written> written() {
    return StageGraph.outputsOf(root).stream()
        .map(TaskOutput::written)
        .filter(Objects::nonNull)
        .toList();
  }
}
