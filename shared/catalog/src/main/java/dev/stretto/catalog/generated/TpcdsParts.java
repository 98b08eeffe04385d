package dev.stretto.catalog.generated;

import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A TPC-DS table. Its parts are runs of the generator's row numbers, each of which gives one row of
 * a dimension, or all the lines of one sale.
 */
final class TpcdsParts implements GeneratedTable {
  private static final int ROWS_PER_PART = 30_000;

  /** A row of a table with history may copy the row before, but never across a cycle of six. */
  private static final int HISTORY_CYCLE = 6;

  private final Table table;
  private final Session session;
  private final List<Column> columns;
  private final TpcdsStatistics sizes;
  private final long rowNumbers;
  private final long rowNumbersPerPart;
  private @Nullable List<ColumnStatistics> statistics;

  TpcdsParts(Table table, double scale) {
    this.table = table;
    this.session = Session.getDefaultSession().withScale(scale).withTable(table);
    this.sizes = new TpcdsStatistics(session.getScaling());
    this.columns =
        Arrays.stream(table.getColumns())
            .map(column -> new Column(column.getName(), type(column.getType())))
            .toList();
    this.rowNumbers = sizes.rowNumbers(table);
    int linesGenerated = TpcdsStatistics.linesPerSale(table.isChild() ? table.getParent() : table);
    this.rowNumbersPerPart = ROWS_PER_PART / linesGenerated / HISTORY_CYCLE * HISTORY_CYCLE;
  }

  private static Type type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> Type.BIGINT;
      case INTEGER -> Type.INTEGER;
      case DATE -> Type.DATE;
      case TIME -> Type.TIME;
      case DECIMAL ->
          Type.decimal(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR -> Type.fixedChar(type.getPrecision().orElseThrow());
      case VARCHAR -> Type.varchar(type.getPrecision().orElseThrow());
    };
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long rows() {
    return sizes.rows(table);
  }

  @Override
  public synchronized List<ColumnStatistics> statistics() {
    if (statistics == null) {
      statistics = columns.stream().map(column -> sizes.of(table, column)).toList();
    }
    return statistics;
  }

  @Override
  public int parts() {
    return (int) Math.max(1, (rowNumbers + rowNumbersPerPart - 1) / rowNumbersPerPart);
  }

  /** The part's rows as the generator prints them, with null for NULL. */
  Stream<List<String>> texts(int part) {
    long before = part * rowNumbersPerPart;
    Results results =
        new Results(table, before + 1, Math.min(rowNumbers, before + rowNumbersPerPart), session);
    return StreamSupport.stream(results.spliterator(), false).map(rows -> rows.get(0));
  }

  @Override
  public void generate(int part, Map<Integer, Chunk.Builder> builders) {
    texts(part).forEach(row -> builders.forEach((column, to) -> copy(row.get(column), to)));
  }

  private static void copy(@Nullable String text, Chunk.Builder to) {
    if (text == null) {
      to.addNull();
      return;
    }
    switch (to.type().kind()) {
      case VARCHAR -> to.add(text);
      case CHAR -> to.add(text.stripTrailing());
      case DATE -> to.add(LocalDate.parse(text).toEpochDay());
      case TIME -> to.add(LocalTime.parse(text).toNanoOfDay() / 1000);
      case DECIMAL -> to.add(new BigDecimal(text).movePointRight(to.type().scale()).longValue());
      default -> to.add(Long.parseLong(text));
    }
  }
}
