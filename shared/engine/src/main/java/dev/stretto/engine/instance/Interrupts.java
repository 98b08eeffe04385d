package dev.stretto.engine.instance;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBConnection;

/**
 * Sets a connection's interrupt flag as {@code Statement.cancel} does. That method itself does
 * nothing while Arrow batches are fetched, and closing the connection would free memory that the
 * fetching thread still uses.
 */
final class Interrupts {
  private static final Field LOCK;
  private static final Method INTERRUPT;

  static {
    try {
      LOCK = DuckDBConnection.class.getDeclaredField("connRefLock");
      INTERRUPT = DuckDBConnection.class.getDeclaredMethod("interrupt");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This DuckDB driver cannot interrupt a statement", e);
    }
    LOCK.setAccessible(true);
    INTERRUPT.setAccessible(true);
  }

  private Interrupts() {}

  /** Does nothing if the driver is busy with the connection, as while it parses a statement. */
  static void send(DuckDBConnection connection) {
    try {
      Lock lock = (Lock) LOCK.get(connection);
      if (lock.tryLock()) {
        try {
          INTERRUPT.invoke(connection);
        } finally {
          lock.unlock();
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not interrupt DuckDB", e);
    }
  }
}
