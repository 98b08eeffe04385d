package dev.stretto.worker.slot;

/** How long one query's tasks have held slots on this worker. Guarded by {@link Slots}. */
public final class QueryUsage {
  private long nanos;
  private long since;
  private int running;

  long at(long now) {
    return nanos + running * (now - since);
  }

  void change(int tasks, long now) {
    nanos = at(now);
    since = now;
    running += tasks;
  }
}
