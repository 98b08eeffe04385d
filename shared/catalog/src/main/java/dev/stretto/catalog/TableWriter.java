package dev.stretto.catalog;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.type.Column;
import java.util.List;

/** Changes a catalog. A write is begun and committed on the coordinator, and staged by tasks. */
public interface TableWriter {
  WriteHandle beginCreate(
      QueryId query, String schema, String name, List<Column> columns, List<String> partitionedBy);

  WriteHandle beginInsert(QueryId query, Table table);

  /**
   * On a worker: how one attempt stages the rows of a DuckDB SELECT that has the write's columns.
   */
  Staging stage(WriteHandle write, AttemptId attempt, String select);

  /** Makes exactly these attempts' rows visible, all at once. */
  void commit(WriteHandle write, List<Written> staged);

  void abort(WriteHandle write);

  void dropTable(String schema, String name);

  void createView(String schema, String name, View view, boolean replace);

  void dropView(String schema, String name);

  interface Staging {
    /** The DuckDB statement to run, which reports a count of rows. */
    String statement();

    Written finish(long rows);
  }
}
