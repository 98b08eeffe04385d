package dev.stretto.dispatch.http;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.admission.GroupStatus;
import dev.stretto.dispatch.admission.ResourceGroups;
import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.status.QueryDesk;
import dev.stretto.model.message.Dispatching.AskAboutQuery;
import dev.stretto.model.status.QueryState;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists, describes and cancels queries, and shows the resource groups. */
public record QueryEndpoints(
    Queries queries, QueryDesk desk, ResourceGroups groups, JsonResponses json) {
  public void mount(Router router) {
    router.get("/v1/query").handler(this::list);
    router
        .get("/v1/query/:id")
        .handler(
            context ->
                ask(context, AskAboutQuery.Action.DESCRIBE)
                    .onComplete(detail -> json.send(context, detail), context::fail));
    router
        .delete("/v1/query/:id")
        .handler(
            context ->
                ask(context, AskAboutQuery.Action.CANCEL)
                    .onComplete(
                        done -> context.response().setStatusCode(204).end(), context::fail));
    router
        .get("/v1/resourceGroups")
        .handler(context -> json.send(context, visibleGroups(Caller.of(context))));
  }

  private Future<JsonObject> ask(RoutingContext context, AskAboutQuery.Action action) {
    return desk.ask(context.pathParam("id"), action, Caller.of(context).onlyOwner());
  }

  private void list(RoutingContext context) {
    Caller caller = Caller.of(context);
    QueryState state = state(context.request().getParam("state"));
    String limit = context.request().getParam("limit", Integer.toString(Integer.MAX_VALUE));
    if (!limit.matches("\\d{1,18}")) {
      throw new HttpException(400, "limit must be a whole number");
    }
    List<Query> matching =
        queries
            .all()
            .filter(
                query -> caller.maySee(query.user()) && (state == null || query.state() == state))
            .toList();
    json.send(
        context,
        IntStream.range(0, matching.size())
            .limit(Long.parseLong(limit))
            .mapToObj(age -> matching.get(matching.size() - 1 - age).summary())
            .toList());
  }

  private static @Nullable QueryState state(@Nullable String name) {
    try {
      return name == null ? null : QueryState.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new HttpException(400, "state must be one of " + List.of(QueryState.values()));
    }
  }

  /** Groups can be named after users, so those who are not admins see only the ones they are in. */
  private List<GroupStatus> visibleGroups(Caller caller) {
    if (caller.admin()) {
      return groups.status();
    }
    Set<String> own =
        queries
            .all()
            .filter(query -> caller.maySee(query.user()))
            .flatMap(query -> Stream.ofNullable(query.status().resourceGroup()))
            .collect(Collectors.toSet());
    return GroupStatus.leadingTo(own, groups.status());
  }
}
