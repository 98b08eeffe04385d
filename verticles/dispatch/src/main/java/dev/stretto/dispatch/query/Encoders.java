package dev.stretto.dispatch.query;

import dev.stretto.dispatch.result.ArrowRows;
import dev.stretto.dispatch.result.RowEncoder;
import dev.stretto.model.plan.Expr.Literal;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.List;
import java.util.concurrent.Callable;

/** Decides where rows are encoded: small batches on the event loop, the rest on a few threads. */
public final class Encoders {
  private static final int MAX_INLINE_PAGE_BYTES = 32 * 1024;
  private static final int MAX_INLINE_ROWS = 500;

  private final WorkerExecutor threads;

  /** The first page loads Arrow, which takes too long for an event loop. */
  private boolean arrowLoaded;

  public Encoders(WorkerExecutor threads) {
    this.threads = threads;
  }

  Future<byte[]> page(RowEncoder encoder, byte[] page) {
    return run(() -> encoder.page(page), arrowLoaded && page.length <= MAX_INLINE_PAGE_BYTES)
        .onSuccess(encoded -> arrowLoaded = true);
  }

  Future<byte[]> literals(RowEncoder encoder, List<List<Literal>> rows) {
    return run(
        () -> encoder.literals(rows),
        rows.size() <= MAX_INLINE_ROWS && (arrowLoaded || !(encoder instanceof ArrowRows)));
  }

  private Future<byte[]> run(Callable<byte[]> encoding, boolean inline) {
    if (!inline) {
      return threads.executeBlocking(encoding, false);
    }
    try {
      return Future.succeededFuture(encoding.call());
    } catch (Exception e) {
      return Future.failedFuture(e);
    }
  }
}
