package dev.stretto.dispatch.protocol;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.http.RequestText;
import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.QueryRun;
import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.settings.DispatchSettings;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Turns a request into a registered query. */
public record Submitter(Queries queries, DispatchSettings settings) {
  /** A statement that is too large becomes a failed query, which drivers know how to report. */
  Future<QueryRun> submit(
      RoutingContext context,
      SessionHeaders headers,
      RowEncoder.Factory format,
      UnaryOperator<String> tidy) {
    Function<String, QueryRun> register =
        sql -> queries.submit(headers.submission(sql, Caller.of(context), settings), format);
    return RequestText.read(context.request(), settings.maxSqlSize())
        .map(tidy)
        .transform(
            body -> {
              if (body.succeeded() && body.result().isBlank()) {
                throw new HttpException(400, "SQL statement is empty");
              }
              if (body.succeeded()) {
                return Future.succeededFuture(register.apply(body.result()));
              }
              if (body.cause() instanceof StrettoException tooLarge) {
                QueryRun run = register.apply("");
                run.fail(tooLarge.failure());
                return Future.succeededFuture(run);
              }
              return Future.failedFuture(body.cause());
            });
  }
}
