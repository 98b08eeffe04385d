package dev.stretto.catalog;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns and statistics, as of planning.
 *
 * @param statistics one for each column
 * @param scansInParallel whether one task can read it on several cores
 * @param overheadBytes the work, as bytes to read, that a scan of all rows does whichever columns
 *     it needs
 * @param partitionKeys columns that have one value in each split, and that only the connector can
 *     skip splits by
 */
public record Table(
    TableHandle handle,
    List<Column> columns,
    double rows,
    List<ColumnStatistics> statistics,
    boolean scansInParallel,
    double overheadBytes,
    List<String> partitionKeys) {
  public Table(
      TableHandle handle,
      List<Column> columns,
      double rows,
      List<ColumnStatistics> statistics,
      boolean scansInParallel) {
    this(handle, columns, rows, statistics, scansInParallel, 0, List.of());
  }

  /**
   * Estimates, never to be relied on for an answer.
   *
   * @param clustering set if the table is stored in order of this column or bucketed by it; columns
   *     of one catalog with equal values here are partitioned alike
   */
  public record ColumnStatistics(
      @Nullable Double distinctValues,
      double nullFraction,
      double averageBytes,
      Expr.@Nullable Literal low,
      Expr.@Nullable Literal high,
      @Nullable String clustering) {
    /** What a value of the type takes in memory, for want of a measurement. */
    public static double usualBytes(Type type) {
      return switch (type.kind()) {
        case BOOLEAN, TINYINT -> 1;
        case SMALLINT -> 2;
        case INTEGER, REAL, DATE -> 4;
        case DECIMAL, UUID -> 16;
        case CHAR, VARCHAR, VARBINARY, JSON -> 24;
        case ARRAY, MAP, ROW -> 64;
        default -> 8;
      };
    }
  }
}
