package dev.stretto.dispatch.query;

import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.session.Units;
import dev.stretto.model.settings.DispatchSettings;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry of one coordinator's queries: those that are live, and a bounded history. */
public final class Queries {
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd_HHmmss_").withZone(ZoneOffset.UTC);
  private static final int IDS_PER_SECOND = 100_000;

  private static final long MAX_LIVE_TEXT = Runtime.getRuntime().maxMemory() / 16;
  private static final long MAX_HISTORY_BYTES =
      Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** Roughly what a character of SQL takes as expressions in a plan. */
  private static final int BYTES_PER_CHARACTER = 20;

  private record Remembered(QueryRun run, long bytes) {}

  private final NodeId node;
  private final DispatchSettings settings;
  private final Services services;
  private final QueryObserver observer;
  private final Map<QueryId, QueryRun> all = new LinkedHashMap<>();
  private final Set<QueryRun> live = new HashSet<>();
  private final Deque<Remembered> history = new ArrayDeque<>();
  private long liveText;
  private long historyBytes;
  private int submitted;
  private boolean draining;

  public Queries(
      NodeId node, DispatchSettings settings, Services services, QueryObserver observer) {
    this.node = node;
    this.settings = settings;
    this.services = services;
    this.observer = observer;
  }

  /** Registers a query, which waits to be started. One that is refused has failed on return. */
  public QueryRun submit(Submission submission, RowEncoder.Factory format) {
    Query query = new Query(nextId(submission.session().startMillis()), submission, observer);
    QueryRun run = new QueryRun(services, query, format);
    Failure refusal = refusal(submission);
    all.put(query.id(), run);
    live.add(run);
    liveText += submission.textSize();
    run.released().onSuccess(released -> remember(run));
    observer.changed(query);
    if (refusal != null) {
      run.fail(refusal);
    }
    return run;
  }

  public @Nullable QueryRun find(QueryId id) {
    return all.get(id);
  }

  /** Oldest first. */
  public Stream<Query> all() {
    return all.values().stream().map(QueryRun::query);
  }

  public void receive(QueryProgress news) {
    withRun(news.query(), run -> run.receive(news));
  }

  public void receive(Results rows) {
    withRun(rows.query(), run -> run.receive(rows));
  }

  public void receive(QueryFailed failed) {
    withRun(failed.query(), run -> run.receive(failed));
  }

  /** Refuses new queries. Succeeds when the others have ended and their clients know it. */
  public Future<Void> drain() {
    draining = true;
    return Future.all(live.stream().map(QueryRun::drained).toList()).mapEmpty();
  }

  public boolean isDraining() {
    return draining;
  }

  public void failAll() {
    draining = true;
    // Newest first, so that queued queries are gone before running ones make room for them.
    List<QueryRun> runs = new ArrayList<>(all.values());
    Collections.reverse(runs);
    runs.forEach(run -> run.stopWithServer(Failure.SHUTTING_DOWN));
  }

  private void withRun(QueryId id, Consumer<QueryRun> action) {
    QueryRun run = all.get(id.original());
    if (run != null) {
      action.accept(run);
    }
  }

  private @Nullable Failure refusal(Submission submission) {
    if (draining) {
      return Failure.SHUTTING_DOWN;
    }
    if (live.size() >= settings.maxQueries()) {
      return Failure.retriable(
          ErrorCode.QUERY_QUEUE_FULL,
          "Too many queries: this server holds at most "
              + settings.maxQueries()
              + " (http.max_queries)");
    }
    if (liveText + submission.textSize() > MAX_LIVE_TEXT) {
      return Failure.retriable(
          ErrorCode.QUERY_QUEUE_FULL,
          "Too many queries: this server holds at most "
              + Units.formatBytes(MAX_LIVE_TEXT)
              + " of SQL");
    }
    return null;
  }

  private QueryId nextId(long millis) {
    String counter = Integer.toString(IDS_PER_SECOND + submitted).substring(1);
    submitted = (submitted + 1) % IDS_PER_SECOND;
    return new QueryId(ID_TIME.format(Instant.ofEpochMilli(millis)) + counter + "_" + node);
  }

  private void remember(QueryRun run) {
    Query query = run.query();
    long text = query.submission().textSize();
    live.remove(run);
    liveText -= text;
    Remembered entry =
        new Remembered(
            run,
            text * BYTES_PER_CHARACTER
                + query.progress().retainedBytes()
                + run.results().readyBytes());
    history.add(entry);
    historyBytes += entry.bytes();
    while (history.size() > settings.history()
        || (historyBytes > MAX_HISTORY_BYTES && history.size() > 1)) {
      Remembered oldest = history.remove();
      historyBytes -= oldest.bytes();
      all.remove(oldest.run().query().id());
      oldest.run().forget();
    }
  }
}
