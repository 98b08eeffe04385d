package dev.stretto.catalog.generated;

import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Column;
import java.util.List;
import java.util.Map;

/** One table at one scale, made of parts that are generated independently, each as one batch. */
interface GeneratedTable {
  List<Column> columns();

  long rows();

  List<ColumnStatistics> statistics();

  int parts();

  /** Appends the part's values to the builders, which are keyed by column position. */
  void generate(int part, Map<Integer, Chunk.Builder> builders);

  /** Whether the column is worth generating only for a query that reads it. */
  default boolean costly(int column) {
    return false;
  }

  /** False if the constraint rules out all the parts from {@code first} up to {@code end}. */
  default boolean mayMatch(int first, int end, Map<String, Domain> constraint) {
    return true;
  }
}
