package dev.stretto.dispatch.status;

import dev.stretto.dispatch.query.Query;
import dev.stretto.dispatch.query.QueryObserver;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Dispatching.QueryProgress;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.QueryStatus;
import io.vertx.core.Context;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Numbers each change as it happens, and publishes it once the client has been answered. */
public final class StatusTopics implements QueryObserver {
  private static final Logger LOG = LoggerFactory.getLogger(StatusTopics.class);

  private record Pending(String topic, @Nullable Query query, StatusEvent event) {}

  private final NodeId node;
  private final Context context;
  private final EventBus bus;
  private List<Pending> pending = new ArrayList<>();
  private long lastNodeEvent;

  public StatusTopics(NodeId node, Context context) {
    this.node = node;
    this.context = context;
    this.bus = context.owner().eventBus();
  }

  @Override
  public void changed(Query query) {
    add(Addresses.QUERY_STATUS, "query", query, query.summary());
  }

  @Override
  public void progressed(Query query, QueryProgress news) {
    news.changes().forEach(change -> add(Addresses.STAGE_STATUS, "planChange", query, change));
    news.tasks().forEach(task -> add(Addresses.TASK_STATUS, "task", query, task));
    news.stages().forEach(stage -> add(Addresses.STAGE_STATUS, "stage", query, stage));
  }

  public void changed(NodeStatus worker) {
    add(
        new Pending(
            Addresses.NODE_STATUS, null, StatusEvent.ofNode(node, ++lastNodeEvent, worker)));
  }

  private void add(String topic, String type, Query query, Object status) {
    add(
        new Pending(
            topic,
            query,
            StatusEvent.ofQuery(
                type, query, query.nextEventNumber(), System.currentTimeMillis(), status)));
  }

  private void add(Pending event) {
    if (pending.isEmpty()) {
      context.runOnContext(later -> publish());
    }
    pending.add(event);
  }

  private void publish() {
    List<Pending> batch = pending;
    pending = new ArrayList<>();
    for (Pending next : batch) {
      JsonObject json = new LazyJson(next.event());
      bus.publish(next.topic(), json);
      if (next.query() != null && next.query().isWatched()) {
        bus.publish(Addresses.statusOf(next.query().id()), json);
      }
      if (next.event().status() instanceof QueryStatus query && query.state().isDone()) {
        logEnd(query);
      }
    }
  }

  private static void logEnd(QueryStatus query) {
    Failure failure = query.failure();
    LOG.info(
        "{} {} in {} ms",
        query.id(),
        failure == null ? "finished" : "failed with " + failure.code(),
        query.endedAt() - query.createdAt());
  }
}
