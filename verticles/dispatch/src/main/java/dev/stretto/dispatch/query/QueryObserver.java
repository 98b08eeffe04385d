package dev.stretto.dispatch.query;

import dev.stretto.model.message.Dispatching.QueryProgress;

/** Hears of each change to any query, as it happens. */
public interface QueryObserver {
  /** The query is new, or its state or what it waits for has changed. */
  void changed(Query query);

  void progressed(Query query, QueryProgress news);
}
