package dev.stretto.dispatch.query;

import dev.stretto.dispatch.admission.QueryLimits;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.session.SessionProperty;
import dev.stretto.model.status.QueryState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One query's time limits and its client's, kept by a single timer. */
final class Deadlines {
  /** Clients that cancel seldom come back. One that does later finds the error in the history. */
  private static final long FAILED_WAIT_MILLIS = 5_000;

  private final Services services;
  private final Query query;
  private final Consumer<Failure> onTimeLimit;
  private final Consumer<Failure> onAbandoned;
  private final List<Limit> limits = new ArrayList<>(0);
  private long clientHeardAt = System.currentTimeMillis();
  private boolean clientWaiting;
  private long timer = -1;

  private record Limit(long at, String name, Duration allowed, boolean onlyInQueue) {}

  Deadlines(
      Services services,
      Query query,
      Consumer<Failure> onTimeLimit,
      Consumer<Failure> onAbandoned) {
    this.services = services;
    this.query = query;
    this.onTimeLimit = onTimeLimit;
    this.onAbandoned = onAbandoned;
  }

  void begin() {
    addIfSet(SessionProperties.QUERY_MAX_RUN_TIME, query.createdAt(), false);
    addIfSet(SessionProperties.QUERY_MAX_QUEUED_TIME, query.createdAt(), true);
  }

  void leftQueue(QueryLimits group) {
    limits.removeIf(Limit::onlyInQueue);
    addIfSet(SessionProperties.QUERY_MAX_EXECUTION_TIME, query.startedAt(), false);
    if (group.executionTime() != null) {
      add(
          "its resource group's executionTimeLimit",
          group.executionTime(),
          query.startedAt(),
          false);
    }
  }

  /** A client that is waiting for rows has not abandoned its query, however long they take. */
  void clientHeard(boolean waiting) {
    clientHeardAt = System.currentTimeMillis();
    clientWaiting = waiting;
  }

  void arm() {
    cancel();
    long at = clientDeadline();
    for (Limit limit : limits) {
      at = Math.min(at, limit.at());
    }
    timer =
        services.vertx().setTimer(Math.max(1, at - System.currentTimeMillis()), fired -> check());
  }

  void cancel() {
    services.vertx().cancelTimer(timer);
  }

  private void addIfSet(SessionProperty<Duration> property, long from, boolean onlyInQueue) {
    Session session = query.submission().session();
    if (session.properties().containsKey(property.name())) {
      add(property.name(), session.get(property), from, onlyInQueue);
    }
  }

  private void add(String name, Duration allowed, long from, boolean onlyInQueue) {
    limits.add(new Limit(from + allowed.toMillis(), name, allowed, onlyInQueue));
    arm();
  }

  private long clientDeadline() {
    long allowed = services.clientTimeout().toMillis();
    return (clientWaiting ? System.currentTimeMillis() : clientHeardAt)
        + (query.state() == QueryState.FAILED ? Math.min(allowed, FAILED_WAIT_MILLIS) : allowed);
  }

  private void check() {
    long now = System.currentTimeMillis();
    if (clientDeadline() <= now) {
      onAbandoned.accept(
          Failure.of(
              ErrorCode.ABANDONED_QUERY,
              "Query "
                  + query.id()
                  + " was abandoned: its client read nothing for "
                  + Durations.text(services.clientTimeout().toMillis())));
      return;
    }
    Optional<Limit> passed = limits.stream().filter(limit -> limit.at() <= now).findFirst();
    passed.ifPresent(limit -> limits.clear());
    arm();
    passed.ifPresent(
        limit ->
            onTimeLimit.accept(
                Failure.of(
                    ErrorCode.EXCEEDED_TIME_LIMIT,
                    "Query exceeded the time limit of "
                        + Durations.text(limit.allowed().toMillis())
                        + " set by "
                        + limit.name())));
  }
}
