package dev.stretto.scheduler;

import dev.stretto.model.error.Failure;
import dev.stretto.scheduler.query.QueryScheduler;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;

/** One query's scheduler, deployed for as long as the query runs. */
final class QueryVerticle extends VerticleBase {
  private final QueryScheduler scheduler;

  QueryVerticle(QueryScheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public Future<?> start() {
    scheduler.start();
    return Future.succeededFuture();
  }

  /** Does nothing to a query that has ended, which is the usual reason to stop. */
  @Override
  public Future<?> stop() {
    scheduler.abort(Failure.SHUTTING_DOWN);
    return scheduler.ended();
  }
}
