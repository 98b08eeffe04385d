package dev.stretto.catalog;

import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import java.util.List;
import java.util.Optional;

/**
 * A source of tables. Methods may block unless they say otherwise, and are called from many
 * threads.
 */
public interface Connector {
  List<String> schemas();

  /** A connector may have schemas that it does not list. */
  default boolean hasSchema(String schema) {
    return schemas().contains(schema);
  }

  /** The schema's tables and views. */
  List<String> tables(String schema);

  Optional<Table> table(String schema, String name);

  /** Like {@link #table}, but may return before a slow listing has ended. */
  default Optional<Glance> glance(String schema, String name) {
    return table(schema, name).map(Glance::whole);
  }

  /** Whether any column of any table can be NULL. */
  default boolean hasNulls() {
    return true;
  }

  default Optional<View> view(String schema, String name) {
    return Optional.empty();
  }

  /**
   * Lists a scan's splits, one to a group, less those that its constraint rules out. Does not
   * block.
   */
  SplitSource splits(Scan scan);

  /**
   * Lists groups in which all rows of all the scans that share a value of {@link Scan#groupedBy},
   * NULL included, stand together. Those columns have the same clustering. Does not block.
   */
  SplitSource groups(List<Scan> scans);

  /** On a worker: how to read the splits, which may be none. */
  ScanSource read(Scan scan, List<Split> splits);

  /** Fails with a user error if the catalog is read-only. */
  TableWriter writer();
}
