package dev.stretto.dispatch.query;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Planning.AbortWrite;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.CommitWrite;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Scheduling.AbortQuery;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import dev.stretto.model.session.Session;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One plan in the scheduler's hands. Its rows are fetched only once the plan is confirmed. */
final class Execution {
  private static final int FETCH_BYTES = 1 << 20;

  private final Services services;
  private final QueryId id;
  private final Planned planned;

  /** From StartQuery until the scheduler's last word. */
  private boolean scheduled;

  private boolean confirmed;
  private boolean fetching;
  private @Nullable Failure failure;

  Execution(Services services, QueryId id, Planned planned) {
    this.services = services;
    this.id = id;
    this.planned = planned;
  }

  QueryId id() {
    return id;
  }

  Planned planned() {
    return planned;
  }

  boolean isScheduled() {
    return scheduled;
  }

  /** Set once it has failed, and its plan has proved right: a wrong plan's failure says nothing. */
  @Nullable Failure failure() {
    return confirmed ? failure : null;
  }

  void start(Session session, Consumer<QueryFailed> ifUnheard) {
    scheduled = true;
    services
        .tellScheduler(new StartQuery(id, planned.plan(), session))
        .onFailure(
            unheard ->
                ifUnheard.accept(
                    new QueryFailed(
                        id,
                        Failure.retriable(
                            ErrorCode.NO_NODES_AVAILABLE, "The server is still starting"))));
  }

  void confirm() {
    confirmed = true;
  }

  void fetch() {
    if (scheduled && confirmed && !fetching) {
      fetching = true;
      services.tellScheduler(new FetchResults(id, FETCH_BYTES));
    }
  }

  void fetched(boolean last) {
    fetching = false;
    scheduled = !last;
  }

  void abort(Failure reason) {
    if (scheduled) {
      services.tellScheduler(new AbortQuery(id, reason));
    }
  }

  /** Only now has the scheduler stopped the tasks that stage a write. */
  void failed(Failure cause) {
    if (scheduled) {
      scheduled = false;
      failure = cause;
      abortWrite();
    }
  }

  /** The scheduler is stopping, and releases its queries by itself. */
  void disown() {
    scheduled = false;
  }

  Future<Answered> commit(WriteHandle write, List<Written> written) {
    String updateType = Objects.requireNonNullElse(planned.updateType(), "INSERT");
    return services
        .askPlanner(new CommitWrite(write, written, updateType))
        .map(Answered.class::cast)
        .onFailure(refusal -> abortWrite());
  }

  void abortWrite() {
    if (planned.write() != null) {
      services.tellPlanner(new AbortWrite(planned.write()));
    }
  }
}
