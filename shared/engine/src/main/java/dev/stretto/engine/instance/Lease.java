package dev.stretto.engine.instance;

import org.duckdb.DuckDBConnection;

/** One thread's use of a connection. Only {@link #interrupt} may be called from other threads. */
public final class Lease implements AutoCloseable {
  private final Instance instance;
  private final DuckDBConnection connection;
  private final Runnable onClose;
  private boolean reusable = true;
  private boolean closed;

  Lease(Instance instance, DuckDBConnection connection, Runnable onClose) {
    this.instance = instance;
    this.connection = connection;
    this.onClose = onClose;
  }

  public DuckDBConnection connection() {
    return connection;
  }

  /** Keeps the connection from later users, because something was left in it. */
  public synchronized void discardAfterUse() {
    reusable = false;
  }

  /**
   * Fails the running statement, without blocking. A statement that starts afterwards is not
   * affected, so repeat the call until the thread has given up the lease.
   */
  public synchronized void interrupt() {
    if (closed) {
      return;
    }
    reusable = false;
    Interrupts.send(connection);
  }

  @Override
  public void close() {
    boolean reuse;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      reuse = reusable;
    }
    instance.giveBack(connection, reuse);
    onClose.run();
  }
}
