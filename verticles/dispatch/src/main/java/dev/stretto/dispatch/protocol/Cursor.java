package dev.stretto.dispatch.protocol;

import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.query.QueryRun;
import dev.stretto.dispatch.query.ResultQueue;
import dev.stretto.model.status.QueryState;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.handler.HttpException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One client's place in a query's results: the token it is at, and the reply it may ask for again.
 */
final class Cursor {
  private static final int TARGET_BYTES = 1 << 20;

  /**
   * A last reply with more rows than this is acknowledged, so that the history need not keep it.
   */
  private static final int MAX_UNACKNOWLEDGED_BYTES = 16 * 1024;

  /** How long rows in hand wait for more, or for the end, which would save the client a request. */
  private static final long LINGER_MILLIS = 50;

  private final Vertx vertx;
  private final QueryRun run;
  private final ColumnsJson columns;
  private final String baseUri;
  private final String slug;

  /** A client that retries may have several requests open for one token. */
  private final List<HttpServerResponse> waiting = new ArrayList<>(1);

  private long nextToken = 1;
  private @Nullable Reply previous;
  private boolean ended;
  private long timer = -1;
  private long answerBy = Long.MAX_VALUE;

  Cursor(Vertx vertx, QueryRun run, ColumnsJson columns, String baseUri, String slug) {
    this.vertx = vertx;
    this.run = run;
    this.columns = columns;
    this.baseUri = baseUri;
    this.slug = slug;
    run.onNews(this::answerIfReady);
  }

  QueryRun run() {
    return run;
  }

  String slug() {
    return slug;
  }

  /** Answers the POST. Nothing runs yet, so a POST that is repeated does no harm. */
  void greet(HttpServerResponse response) {
    ended = run.isExhausted();
    reply(List.of()).sendTo(response);
    if (ended) {
      run.clientDone();
    }
  }

  void poll(long token, long maxWaitMillis, HttpServerResponse response) {
    if (token == nextToken - 1 && previous != null) {
      heartbeat();
      previous.sendTo(response);
    } else if (token < nextToken) {
      throw new HttpException(410, "These results were already delivered");
    } else if (token > nextToken || ended) {
      throw new HttpException(404, "The query has no such results");
    } else {
      previous = null;
      waiting.add(response);
      run.clientHeard(true);
      run.start();
      answerIfReady();
      answerWithin(maxWaitMillis);
    }
  }

  void heartbeat() {
    run.clientHeard(!waiting.isEmpty());
  }

  void cancel() {
    run.cancel();
    run.clientDone();
  }

  /** A client that has gone will not ask again for rows that it was sent. */
  void dropLargeReply() {
    if (!ended) {
      previous = null;
    }
  }

  private void answerIfReady() {
    ResultQueue results = run.results();
    if (run.query().state().isDone()
        || results.isComplete()
        || results.readyBytes() >= TARGET_BYTES) {
      answer();
    } else if (results.readyBytes() > 0) {
      answerWithin(LINGER_MILLIS);
    }
  }

  private void answerWithin(long millis) {
    long at = System.currentTimeMillis() + millis;
    if (!waiting.isEmpty() && at < answerBy) {
      answerBy = at;
      vertx.cancelTimer(timer);
      timer = vertx.setTimer(Math.max(1, millis), fired -> answer());
    }
  }

  private void answer() {
    if (waiting.isEmpty()) {
      return;
    }
    List<HttpServerResponse> responses = List.copyOf(waiting);
    waiting.clear();
    List<byte[]> rows = run.take(TARGET_BYTES);
    ended =
        run.isExhausted()
            && rows.stream().mapToLong(chunk -> chunk.length).sum() <= MAX_UNACKNOWLEDGED_BYTES;
    nextToken++;
    Reply reply = reply(rows);
    previous = reply;
    responses.forEach(reply::sendTo);
    vertx.cancelTimer(timer);
    answerBy = Long.MAX_VALUE;
    run.clientHeard(false);
    if (ended) {
      run.clientDone();
    }
  }

  private Reply reply(List<byte[]> rows) {
    Query query = run.query();
    String phase = query.state() == QueryState.QUEUED ? "queued/" : "executing/";
    String nextUri =
        ended
            ? null
            : baseUri + "/v1/statement/" + phase + query.id() + "/" + slug + "/" + nextToken;
    return Reply.of(run, columns, baseUri + "/v1/query/" + query.id(), nextUri, rows);
  }
}
