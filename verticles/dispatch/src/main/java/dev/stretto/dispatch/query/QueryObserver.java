package dev.stretto.dispatch.query;

import dev.stretto.model.message.Dispatching.QueryProgress;

/** Hears of each change to any query, as it happens. */
public interface QueryObserver {
  /** The query is new, or its state or what it waits for has changed. */
  void changed(Query query);

  void progressed(Query query, QueryProgress news);

  default QueryObserver and(QueryObserver second) {
    QueryObserver first = this;
    return new QueryObserver() {
      @Override
      public void changed(Query query) {
        first.changed(query);
        second.changed(query);
      }

      @Override
      public void progressed(Query query, QueryProgress news) {
        first.progressed(query, news);
        second.progressed(query, news);
      }
    };
  }
}
