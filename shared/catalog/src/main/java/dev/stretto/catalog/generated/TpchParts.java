package dev.stretto.catalog.generated;

import dev.stretto.catalog.DomainFilter;
import dev.stretto.catalog.Range;
import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A TPC-H table. Its parts are equal runs of the keys in its first column. */
final class TpchParts<E extends TpchEntity> implements GeneratedTable {
  private static final int KEYS_PER_PART = 15_000;

  /** Even small tables come in a few parts, so that tasks can share them. */
  private static final int FEW_PARTS = 4;

  private static final int MIN_KEYS_PER_PART = 500;

  interface Generator<E> {
    /** Parts count from one. */
    Iterable<E> rows(int part, int parts, TextPool text);
  }

  private final TpchTable<E> table;
  private final TpchStatistics sizes;
  private final Generator<E> generator;
  private final List<Column> columns;
  private final List<ColumnStatistics> statistics;
  private final long keys;

  TpchParts(TpchTable<E> table, TpchStatistics sizes, Generator<E> generator) {
    this.table = table;
    this.sizes = sizes;
    this.generator = generator;
    this.keys = sizes.keys(table.getTableName());
    this.columns =
        table.getColumns().stream()
            .map(column -> new Column(column.getSimplifiedColumnName(), type(column)))
            .toList();
    this.statistics =
        columns.stream().map(column -> sizes.of(table.getTableName(), column)).toList();
  }

  private static Type type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Type.BIGINT;
      case INTEGER -> Type.INTEGER;
      case DATE -> Type.DATE;
      case DOUBLE -> Type.DOUBLE;
      case VARCHAR -> Type.varchar(column.getType().getPrecision().orElseThrow().intValue());
    };
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long rows() {
    return sizes.rows(table.getTableName());
  }

  @Override
  public List<ColumnStatistics> statistics() {
    return statistics;
  }

  @Override
  public int parts() {
    long few = Math.min(FEW_PARTS, keys / MIN_KEYS_PER_PART);
    return (int) Math.max(1, Math.max(few, keys / KEYS_PER_PART));
  }

  @Override
  public boolean costly(int column) {
    return columns.get(column).name().equals("comment");
  }

  @Override
  public boolean mayMatch(int first, int end, Map<String, Domain> constraint) {
    String key = columns.get(0).name();
    Domain domain = constraint.get(key);
    if (domain == null || parts() == 1) {
      return true;
    }
    long low = keys / parts() * first + 1;
    long high = end == parts() ? keys : keys / parts() * end;
    boolean sparse = key.equals("orderkey");
    return new DomainFilter(domain)
        .overlaps(
            new Range.Points(
                BigDecimal.valueOf(sparse ? TpchStatistics.orderKey(low) : low),
                BigDecimal.valueOf(sparse ? TpchStatistics.orderKey(high) : high)));
  }

  @Override
  public void generate(int part, Map<Integer, Chunk.Builder> builders) {
    boolean comments = builders.keySet().stream().anyMatch(this::costly);
    List<Consumer<E>> copiers = new ArrayList<>();
    builders.forEach((column, to) -> copiers.add(copier(table.getColumns().get(column), to)));
    for (E row : generator.rows(part + 1, parts(), comments ? TpchText.real() : TpchText.blank())) {
      for (Consumer<E> copier : copiers) {
        copier.accept(row);
      }
    }
  }

  private Consumer<E> copier(TpchColumn<E> column, Chunk.Builder to) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> row -> to.add(column.getIdentifier(row));
      case INTEGER -> row -> to.add((long) column.getInteger(row));
      case DATE -> row -> to.add((long) column.getDate(row));
      case DOUBLE -> row -> to.add(column.getDouble(row));
      case VARCHAR -> row -> to.add(column.getString(row));
    };
  }
}
