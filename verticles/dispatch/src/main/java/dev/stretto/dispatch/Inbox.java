package dev.stretto.dispatch;

import dev.stretto.dispatch.access.Access;
import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.admission.ResourceGroups;
import dev.stretto.dispatch.query.Queries;
import dev.stretto.dispatch.query.Workers;
import dev.stretto.dispatch.status.StatusTopics;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.Dispatching;
import dev.stretto.model.message.Dispatching.DescribeRuntime;
import dev.stretto.model.message.Dispatching.NodeChanged;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.message.Dispatching.QueryTasks;
import dev.stretto.model.message.Dispatching.Results;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import io.vertx.core.eventbus.Message;
import java.net.URI;
import java.util.function.Supplier;

/** Passes on what this process's scheduler and planner send to dispatch. */
record Inbox(
    NodeId node,
    Supplier<URI> uri,
    Queries queries,
    Workers workers,
    ResourceGroups groups,
    StatusTopics topics,
    Access access) {
  void receive(Message<Dispatching> message) {
    Dispatching body = message.body();
    if (body instanceof QueryProgress news) {
      queries.receive(news);
    } else if (body instanceof Results rows) {
      queries.receive(rows);
    } else if (body instanceof QueryFailed failed) {
      queries.receive(failed);
    } else if (body instanceof NodeChanged changed) {
      workers.update(changed.node());
      topics.changed(changed.node());
      // Limits may depend on the cluster's size.
      groups.admit();
    } else if (body instanceof DescribeRuntime asked) {
      message.reply(snapshot(access.callerNamed(asked.user())), Bus.LOCAL);
    }
  }

  private RuntimeSnapshot snapshot(Caller caller) {
    return new RuntimeSnapshot(
        node,
        uri.get().toString(),
        queries
            .all()
            .filter(query -> caller.maySee(query.user()))
            .map(query -> new QueryTasks(query.status(), query.progress().tasks()))
            .toList(),
        workers.all());
  }
}
