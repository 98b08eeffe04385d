package dev.stretto.catalog;

import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.engine.instance.Engine;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Domain;
import dev.stretto.model.table.Split;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Drives a connector as the planner, the scheduler and a worker would. Rows are joined by bars. */
public final class Scans {
  private static final RootAllocator STREAMS = new RootAllocator();

  private Scans() {}

  public static Scan of(Table table, String... columns) {
    return of(table, Map.of(), null, columns);
  }

  /** With no columns named, reads them all. */
  public static Scan of(
      Table table, Map<String, Domain> constraint, String groupedBy, String... columns) {
    List<String> all = table.columns().stream().map(Column::name).toList();
    List<String> names = columns.length == 0 ? all : List.of(columns);
    List<Symbol> outputs =
        IntStream.range(0, names.size())
            .mapToObj(
                i -> new Symbol("out_" + i, table.columns().get(all.indexOf(names.get(i))).type()))
            .toList();
    return new Scan(
        new SourceId(table.handle().name().hashCode()),
        table.handle(),
        outputs,
        names,
        constraint,
        false,
        groupedBy);
  }

  public static Domain between(Type type, String low, String high) {
    return new Domain(
        low == null ? null : new Literal(type, low),
        high == null ? null : new Literal(type, high),
        null,
        false);
  }

  public static ColumnStatistics statistics(Table table, String column) {
    return table
        .statistics()
        .get(table.columns().stream().map(Column::name).toList().indexOf(column));
  }

  public static List<SplitGroup> groups(SplitSource source) {
    List<SplitGroup> groups = new ArrayList<>();
    SplitSource.Batch batch;
    do {
      batch = source.next(3).toCompletableFuture().join();
      groups.addAll(batch.groups());
    } while (!batch.last());
    return groups;
  }

  public static List<Split> splits(Connector connector, Scan scan) {
    return splits(groups(connector.splits(scan)), scan);
  }

  public static List<Split> splits(List<SplitGroup> groups, Scan scan) {
    return groups.stream()
        .flatMap(group -> group.splits().stream())
        .filter(split -> split.scan().equals(scan.id()))
        .toList();
  }

  public static List<String> rows(ScanSource source) {
    List<String> rows = new ArrayList<>();
    try (RootAllocator allocator = new RootAllocator();
        ArrowReader reader = ((ScanSource.Arrow) source).open().apply(allocator)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        for (int i = 0; i < batch.getRowCount(); i++) {
          int row = i;
          rows.add(
              batch.getFieldVectors().stream()
                  .map(vector -> String.valueOf(vector.getObject(row)))
                  .collect(Collectors.joining("|")));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** The query reads the source as {@code t}. */
  public static List<String> rows(Engine engine, ScanSource source, String query) {
    ScanSource.Sql sql = (ScanSource.Sql) source;
    try {
      // Materialized, since JDBC's row interface takes an error in mid-stream for the end.
      List<String> rows =
          execute(engine, "WITH t AS MATERIALIZED (" + sql.select() + ") " + query, sql.streams());
      sql.check().after(null, engine);
      return rows;
    } catch (SQLException e) {
      sql.check().after(e.getMessage(), engine);
      throw new IllegalStateException(e);
    }
  }

  public static List<String> execute(Engine engine, String sql) throws SQLException {
    return execute(engine, sql, Map.of());
  }

  private static List<String> execute(
      Engine engine, String sql, Map<String, ScanSource.Input> streams) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (var lease = engine.connect();
        Statement statement = lease.connection().createStatement()) {
      streams.forEach(
          (name, source) -> {
            ArrowArrayStream stream = ArrowArrayStream.allocateNew(STREAMS);
            Data.exportArrayStream(STREAMS, source.open(STREAMS, 2), stream);
            lease.connection().registerArrowStream(name, stream);
          });
      if (!statement.execute(sql)) {
        return List.of(Integer.toString(statement.getUpdateCount()));
      }
      ResultSet result = statement.getResultSet();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          cells.add(String.valueOf(result.getString(i)));
        }
        rows.add(String.join("|", cells));
      }
    }
    return rows;
  }
}
