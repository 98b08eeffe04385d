package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.ShowStats;
import com.facebook.presto.sql.tree.TableSubquery;
import dev.stretto.catalog.Table;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.optimizer.ColumnEstimate;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.RelationEstimate;
import dev.stretto.planner.system.CatalogMetadata;
import dev.stretto.planner.system.RowSet;
import java.time.LocalDate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SHOW STATS: a table's statistics, or the optimizer's estimates for a query. */
final class Statistics {
  private final Request request;
  private final RowSet rows =
      new RowSet(
          "column_name,data_size:double,distinct_values_count:double,nulls_fraction:double,"
              + "row_count:double,low_value,high_value,histogram");

  Statistics(Request request) {
    this.request = request;
  }

  RowSet of(ShowStats show) {
    if (show.getRelation() instanceof TableSubquery subquery) {
      return summed(addQuery(subquery));
    }
    TableName name =
        request.name(((com.facebook.presto.sql.tree.Table) show.getRelation()).getName(), show);
    CatalogMetadata metadata = request.metadata();
    Optional<Table> table = metadata.table(name);
    if (table.isPresent()) {
      return summed(addTable(table.get()));
    }
    // Nothing is known of a view or a system table but its columns.
    metadata
        .columns(name)
        .orElseThrow(() -> metadata.missing(name, show))
        .forEach(column -> rows.add(column.name()));
    return summed(null);
  }

  private RowSet summed(@Nullable Double count) {
    return rows.add(null, null, null, null, count);
  }

  private double addTable(Table table) {
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = table.columns().get(i);
      Table.ColumnStatistics known = table.statistics().get(i);
      boolean text = column.type().isText();
      rows.add(
          column.name(),
          size(column, known.averageBytes() * table.rows()),
          known.distinctValues(),
          known.nullFraction(),
          null,
          text ? null : known.low(),
          text ? null : known.high());
    }
    return table.rows();
  }

  private double addQuery(TableSubquery subquery) {
    Analysis analysis = request.analysis();
    RelationPlan result = analysis.query(subquery.getQuery());
    Estimator estimator = new Estimator(analysis::table);
    PlanNode plan = StatementPlanner.optimized(result, estimator);
    RelationEstimate estimate = estimator.of(plan);
    for (int i = 0; i < result.columns().size(); i++) {
      Column column = result.columns().get(i);
      ColumnEstimate expected = estimate.column(plan.outputs().get(i));
      rows.add(
          column.name(),
          size(column, expected.bytes() * estimate.rows()),
          expected.guessed() ? null : (Object) Math.rint(expected.distinct()),
          expected.nullFraction(),
          null,
          bound(column.type(), expected.low()),
          bound(column.type(), expected.high()));
    }
    return Math.rint(estimate.rows());
  }

  private static @Nullable Double size(Column column, double bytes) {
    return column.type().isText() ? Math.rint(bytes) : null;
  }

  private static @Nullable Object bound(Type type, double position) {
    if (!Double.isFinite(position)) {
      return null;
    } else if (type.is(Type.Kind.DATE)) {
      return LocalDate.ofEpochDay(Math.round(position));
    } else if (type.isIntegral()) {
      return Math.round(position);
    }
    return type.isNumeric() ? position : null;
  }
}
