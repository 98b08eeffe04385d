package dev.stretto.catalog;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Threads for a connector's work that its caller should not wait for. They never hold up an exit.
 */
public final class Background {
  public static final Executor THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("stretto-catalog-%d").setDaemon(true).build());

  private Background() {}
}
