package dev.stretto.dispatch.status;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Dispatching.AskAboutQuery;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.eventbus.impl.MessageConsumerImpl;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Feeds the status topics to this coordinator's HTTP clients, each with what it may see. */
public final class Subscriptions {
  static final List<String> FIXED_TOPICS =
      List.of(
          Addresses.QUERY_STATUS,
          Addresses.STAGE_STATUS,
          Addresses.TASK_STATUS,
          Addresses.NODE_STATUS);

  /** Takes an event, with its text. */
  interface Reader {
    void read(JsonObject event, String text);
  }

  /** Ends a subscription. */
  interface Subscription {
    void close();
  }

  private record Entry(Caller caller, Reader reader) {}

  private final EventBus bus;
  private final QueryDesk desk;
  private final Map<String, Set<Entry>> readers = new HashMap<>();

  public Subscriptions(EventBus bus, QueryDesk desk) {
    this.bus = bus;
    this.desk = desk;
  }

  /** These consumers also spare each publish in a cluster from searching for subscribers. */
  public Future<?> listen() {
    return Future.all(
        FIXED_TOPICS.stream()
            .map(topic -> consume(topic, event -> deliver(topic, event)).completion())
            .toList());
  }

  Subscription follow(String fixedTopic, Caller caller, Reader reader) {
    Entry entry = new Entry(caller, reader);
    Set<Entry> entries = readers.computeIfAbsent(fixedTopic, topic -> new LinkedHashSet<>());
    entries.add(entry);
    return () -> entries.remove(entry);
  }

  /** The reader gets a snapshot of the query, and then each later event. */
  Subscription followQuery(String id, Caller caller, Reader reader, Consumer<Throwable> onRefusal) {
    if (!QueryDesk.isQueryId(id)) {
      onRefusal.accept(QueryDesk.notFound());
      return () -> {};
    }
    QueryFeed feed = new QueryFeed(reader);
    MessageConsumer<JsonObject> consumer =
        consume(Addresses.statusOf(new QueryId(id)), feed::accept);
    Subscription subscription =
        () -> {
          feed.closed = true;
          consumer.unregister();
        };
    consumer
        .completion()
        .compose(registered -> desk.ask(id, AskAboutQuery.Action.WATCH, caller.onlyOwner()))
        .onComplete(
            feed::begin,
            refusal -> {
              subscription.close();
              onRefusal.accept(refusal);
            });
    return subscription;
  }

  private MessageConsumer<JsonObject> consume(String topic, Consumer<JsonObject> action) {
    MessageConsumer<JsonObject> consumer =
        bus.consumer(topic, message -> action.accept(message.body()));
    // Events are often on their way when a subscriber leaves, and Vert.x would warn of each.
    ((MessageConsumerImpl<JsonObject>) consumer).discardHandler(unread -> {});
    return consumer;
  }

  private void deliver(String topic, JsonObject event) {
    Set<Entry> entries = readers.get(topic);
    if (entries == null || entries.isEmpty()) {
      return;
    }
    String owner = event.getString("user");
    String text = event.encode();
    for (Entry entry : List.copyOf(entries)) {
      if (owner == null || entry.caller().maySee(owner)) {
        entry.reader().read(event, text);
      }
    }
  }

  /** Holds events back until the snapshot has come, and drops those that it includes. */
  private static final class QueryFeed {
    private final Reader reader;
    private final List<JsonObject> early = new ArrayList<>();
    private long snapshotSeq = -1;
    private boolean closed;

    QueryFeed(Reader reader) {
      this.reader = reader;
    }

    void begin(JsonObject snapshot) {
      snapshotSeq = snapshot.getLong("seq");
      pass(snapshot);
      early.forEach(this::accept);
      early.clear();
    }

    void accept(JsonObject event) {
      if (snapshotSeq < 0) {
        early.add(event);
      } else if (event.getLong("seq") > snapshotSeq) {
        pass(event);
      }
    }

    private void pass(JsonObject event) {
      if (!closed) {
        reader.read(event, event.encode());
      }
    }
  }
}
