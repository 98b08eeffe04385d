package dev.stretto.dispatch.protocol;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.result.JsonRows;
import dev.stretto.dispatch.status.QueryDesk;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.session.Units;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.UnaryOperator;

/** {@code /v1/statement}: the protocol of Presto's and Trino's clients. */
public final class StatementEndpoint {
  private static final String NEXT_URI = "/v1/statement/:phase/:id/:slug/:token";
  private static final long MAX_WAIT_MILLIS = 1000;
  private static final int SLUG_BYTES = 16;

  private final Submitter submitter;
  private final Map<QueryId, Cursor> cursors = new HashMap<>();
  private final SecureRandom random = new SecureRandom();

  public StatementEndpoint(Submitter submitter) {
    this.submitter = submitter;
  }

  public void mount(Router router) {
    router.post("/v1/statement").handler(this::submit);
    router
        .get(NEXT_URI)
        .handler(
            context ->
                cursor(context).poll(token(context), maxWaitMillis(context), context.response()));
    router
        .delete(NEXT_URI)
        .handler(
            context -> {
              cursor(context).cancel();
              context.response().setStatusCode(204).end();
            });
    router
        .head(NEXT_URI)
        .handler(
            context -> {
              cursor(context).heartbeat();
              context.end();
            });
    router.head("/v1/statement").handler(RoutingContext::end);
  }

  private void submit(RoutingContext context) {
    SessionHeaders headers = new SessionHeaders(context.request());
    ColumnsJson columns = new ColumnsJson(headers.dialect(), headers.knowsTimePrecision());
    String baseUri =
        context.request().scheme() + "://" + context.request().getHeader(HttpHeaders.HOST);
    submitter
        .submit(
            context,
            headers,
            known -> new JsonRows(known, columns.timePrecision()),
            UnaryOperator.identity())
        .onComplete(
            run -> {
              Cursor cursor = new Cursor(context.vertx(), run, columns, baseUri, newSlug());
              QueryId id = run.query().id();
              cursors.put(id, cursor);
              run.released().onSuccess(released -> cursor.dropLargeReply());
              run.forgotten().onSuccess(forgotten -> cursors.remove(id));
              cursor.greet(context.response());
            },
            context::fail);
  }

  private String newSlug() {
    byte[] secret = new byte[SLUG_BYTES];
    random.nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  private Cursor cursor(RoutingContext context) {
    Cursor cursor = cursors.get(new QueryId(context.pathParam("id")));
    if (cursor == null
        || !MessageDigest.isEqual(
            cursor.slug().getBytes(StandardCharsets.UTF_8),
            context.pathParam("slug").getBytes(StandardCharsets.UTF_8))
        || !Caller.of(context).mayFollow(cursor.run().query().user())) {
      throw QueryDesk.notFound();
    }
    return cursor;
  }

  private static long token(RoutingContext context) {
    try {
      return Long.parseLong(context.pathParam("token"));
    } catch (NumberFormatException e) {
      throw new HttpException(404, "The query has no such results");
    }
  }

  private static long maxWaitMillis(RoutingContext context) {
    String asked = context.request().getParam("maxWait");
    try {
      return asked == null
          ? MAX_WAIT_MILLIS
          : Math.min(MAX_WAIT_MILLIS, Units.parseDuration(asked).toMillis());
    } catch (IllegalArgumentException e) {
      throw new HttpException(400, "maxWait is invalid: " + e.getMessage());
    }
  }
}
