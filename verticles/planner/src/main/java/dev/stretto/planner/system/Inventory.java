package dev.stretto.planner.system;

import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Column;
import dev.stretto.planner.analysis.Cancellation;
import dev.stretto.planner.analysis.TableName;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalogs, schemas and tables that one read of a system table asks about. */
final class Inventory {
  private static final Logger LOG = LoggerFactory.getLogger(Inventory.class);

  record Schema(String catalog, String name) {}

  /**
   * @param position counts from one
   */
  record TableColumn(TableName table, Column column, int position) {}

  private final CatalogMetadata metadata;
  private final TableName reader;
  private final Map<String, Predicate<String>> wanted;

  Inventory(
      CatalogMetadata metadata,
      TableName reader,
      List<Column> columns,
      Map<String, Predicate<String>> wanted) {
    this.metadata = metadata;
    this.reader = reader;
    this.wanted = new HashMap<>(wanted);
    this.wanted.keySet().retainAll(columns.stream().map(Column::name).toList());
  }

  CatalogMetadata metadata() {
    return metadata;
  }

  Stream<String> catalogs() {
    List<String> all =
        reader.schema().equals(CatalogMetadata.INFORMATION_SCHEMA)
            ? List.of(reader.catalog())
            : metadata.catalogs();
    return all.stream().filter(wanted("table_cat", "table_catalog", "catalog_name"));
  }

  Stream<Schema> schemas() {
    return catalogs()
        .flatMap(
            catalog ->
                metadata.schemas(catalog).stream()
                    .filter(wanted("table_schem", "table_schema", "schema_name"))
                    .map(schema -> new Schema(catalog, schema)));
  }

  Stream<TableName> tables() {
    return schemas()
        .flatMap(
            schema ->
                metadata.tables(schema.catalog(), schema.name()).stream()
                    .filter(wanted("table_name"))
                    .map(table -> new TableName(schema.catalog(), schema.name(), table)));
  }

  Stream<TableColumn> columns() {
    return tables()
        .flatMap(
            table -> {
              List<Column> columns = readable(table);
              return IntStream.range(0, columns.size())
                  .mapToObj(i -> new TableColumn(table, columns.get(i), i + 1));
            });
  }

  /** Adds each table's full name and its kind. */
  void listTables(RowSet rows, String kindOfTable) {
    tables()
        .forEach(
            table ->
                rows.add(
                    table.catalog(),
                    table.schema(),
                    table.name(),
                    metadata.view(table).isPresent() ? "VIEW" : kindOfTable));
  }

  /** One broken file or view must not hide the rest of a catalog from a SQL browser. */
  private List<Column> readable(TableName table) {
    try {
      return metadata.columns(table).orElse(List.of());
    } catch (StrettoException e) {
      Cancellation.check();
      LOG.warn("Listing no columns for {}: {}", table, e.getMessage());
      return List.of();
    }
  }

  private Predicate<String> wanted(String... columns) {
    return Arrays.stream(columns)
        .flatMap(column -> Stream.ofNullable(wanted.get(column)))
        .reduce(name -> true, Predicate::and);
  }
}
