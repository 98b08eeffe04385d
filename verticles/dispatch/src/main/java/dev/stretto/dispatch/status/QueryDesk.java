package dev.stretto.dispatch.status;

import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.query.QueryDetail;
import dev.stretto.dispatch.query.QueryRun;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Dispatching.AskAboutQuery;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.handler.HttpException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes, watches and cancels queries by id, asking the coordinator that owns each. */
public final class QueryDesk {
  private static final Pattern QUERY_ID = Pattern.compile("\\d{8}_\\d{6}_\\d{5}_[a-z0-9-]{1,64}");
  private static final DeliveryOptions FORWARDED = new DeliveryOptions().setSendTimeout(10_000);

  /** How long a cluster may take to tell a publisher of one more consumer on a topic in use. */
  private static final long SUBSCRIPTION_DELAY_MILLIS = 100;

  private final Vertx vertx;
  private final NodeId node;
  private final Queries queries;
  private final WorkerExecutor threads;

  public QueryDesk(Vertx vertx, NodeId node, Queries queries, WorkerExecutor threads) {
    this.vertx = vertx;
    this.node = node;
    this.queries = queries;
    this.threads = threads;
  }

  /** Starts to answer subscribers and other coordinators. */
  public Future<?> listen() {
    EventBus bus = vertx.eventBus();
    return Future.all(
        bus.<AskAboutQuery>consumer(
                Addresses.dispatch(node), message -> reply(message, answer(message.body())))
            .completion(),
        bus.consumer(
                Addresses.WATCH,
                message -> {
                  Object id =
                      message.body() instanceof JsonObject json
                          ? json.getValue("queryId")
                          : message.body();
                  reply(message, ask(String.valueOf(id), AskAboutQuery.Action.WATCH, null));
                })
            .completion());
  }

  /** Fails with an {@link HttpException}. A query of another than the given owner is not found. */
  public Future<JsonObject> ask(String id, AskAboutQuery.Action action, @Nullable String owner) {
    if (!isQueryId(id)) {
      return Future.failedFuture(notFound());
    }
    AskAboutQuery question = new AskAboutQuery(new QueryId(id), action, owner);
    NodeId coordinator = question.query().coordinator();
    if (coordinator.equals(node)) {
      return answer(question);
    }
    return vertx
        .eventBus()
        .<JsonObject>request(Addresses.dispatch(coordinator), question, FORWARDED)
        .map(reply -> reply.body())
        .recover(
            failure ->
                Future.failedFuture(
                    failure instanceof ReplyException reply
                            && (reply.failureCode() == 404
                                || reply.failureType() == ReplyFailure.NO_HANDLERS)
                        ? notFound()
                        : new HttpException(
                            503, "The query's coordinator, " + coordinator + ", did not answer")));
  }

  static boolean isQueryId(String text) {
    return QUERY_ID.matcher(text).matches();
  }

  private Future<JsonObject> answer(AskAboutQuery question) {
    QueryRun run = queries.find(question.query());
    if (run == null || (question.owner() != null && !question.owner().equals(run.query().user()))) {
      return Future.failedFuture(notFound());
    }
    Query query = run.query();
    return switch (question.action()) {
      case DESCRIBE -> toJson(QueryDetail.capture(query));
      case WATCH ->
          query.isWatched() && vertx.isClustered() && !query.state().isDone()
              ? vertx.timer(SUBSCRIPTION_DELAY_MILLIS).compose(settled -> snapshot(query))
              : snapshot(query);
      case CANCEL -> {
        run.cancel();
        yield Future.succeededFuture(new JsonObject());
      }
    };
  }

  private Future<JsonObject> snapshot(Query query) {
    query.watch();
    long seq = query.lastEventNumber();
    long now = System.currentTimeMillis();
    Supplier<QueryDetail> detail = QueryDetail.capture(query);
    return toJson(() -> StatusEvent.ofQuery("snapshot", query, seq, now, detail.get()));
  }

  private Future<JsonObject> toJson(Supplier<?> record) {
    return threads.executeBlocking(() -> new JsonObject(LazyJson.fieldsOf(record.get())), false);
  }

  private static void reply(Message<?> message, Future<JsonObject> answer) {
    answer.onComplete(
        message::reply,
        failure -> {
          if (failure instanceof HttpException refusal) {
            message.fail(refusal.getStatusCode(), refusal.getPayload());
          } else {
            message.fail(500, failure.toString());
          }
        });
  }

  public static HttpException notFound() {
    return new HttpException(404, "Query not found");
  }
}
