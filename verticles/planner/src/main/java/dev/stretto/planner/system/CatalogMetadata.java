package dev.stretto.planner.system;

import com.facebook.presto.sql.tree.Node;
import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.Connector;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.View;
import dev.stretto.catalog.files.scan.Snapshot;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.session.Session;
import dev.stretto.model.type.Column;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.Metadata;
import dev.stretto.planner.analysis.Namespace;
import dev.stretto.planner.analysis.Parameters;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.subquery.Subplans;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The connectors' catalogs together with {@code system} and each {@code information_schema}. */
public final class CatalogMetadata implements Metadata {
  static final String SYSTEM = "system";
  static final String INFORMATION_SCHEMA = "information_schema";

  private final Catalogs catalogs;
  private final TableLookups lookups;
  private final Supplier<RuntimeSnapshot> runtime;

  public CatalogMetadata(
      Catalogs catalogs, TableLookups lookups, Supplier<RuntimeSnapshot> runtime) {
    this.catalogs = catalogs;
    this.lookups = lookups;
    this.runtime = runtime;
  }

  /** Whether the schema's tables are the planner's own, and no connector's. */
  public static boolean isBuiltIn(String catalog, String schema) {
    return catalog.equals(SYSTEM) || schema.equals(INFORMATION_SCHEMA);
  }

  public List<String> catalogs() {
    return Subplans.concat(catalogs.names(), List.of(SYSTEM));
  }

  public List<String> schemas(String catalog) {
    List<String> own =
        catalog.equals(SYSTEM)
            ? List.of("jdbc", "metadata", "runtime")
            : catalogs.connector(catalog).schemas();
    return Subplans.concat(List.of(INFORMATION_SCHEMA), own);
  }

  /** Views too. */
  public List<String> tables(String catalog, String schema) {
    return isBuiltIn(catalog, schema)
        ? SystemTables.names(schema)
        : catalogs.connector(catalog).tables(schema);
  }

  public boolean hasSchema(String catalog, String schema) {
    return isBuiltIn(catalog, schema)
        ? catalogs().contains(catalog) && schemas(catalog).contains(schema)
        : catalogs.find(catalog).filter(connector -> connector.hasSchema(schema)).isPresent();
  }

  public void requireCatalog(String catalog, Node where) {
    if (!catalogs().contains(catalog)) {
      throw Errors.invalid(where, "Catalog " + catalog + " does not exist");
    }
  }

  public void requireSchema(String catalog, String schema, Node where) {
    requireCatalog(catalog, where);
    if (!hasSchema(catalog, schema)) {
      throw Errors.invalid(where, "Schema " + schema + " does not exist");
    }
  }

  /** Of a table, a view or a system table. */
  public Optional<List<Column>> columns(TableName name) {
    return table(name)
        .map(Table::columns)
        .or(() -> view(name).map(view -> viewColumns(name)))
        .or(() -> builtIn(name).map(table -> new RowSet(table.header()).columns()));
  }

  private List<Column> viewColumns(TableName name) {
    Session session = new Session("", null, null, "UTC", Map.of(), Map.of(), 0);
    return new Analysis(session, new Namespace(null, null), this, Parameters.none())
        .view(name)
        .columns();
  }

  @Override
  public Optional<Table> table(TableName name) {
    return connector(name).flatMap(connector -> lookups.table(connector, name));
  }

  public TableLookups lookups() {
    return lookups;
  }

  @Override
  public Optional<View> view(TableName name) {
    return connector(name).flatMap(connector -> connector.view(name.schema(), name.name()));
  }

  private Optional<Connector> connector(TableName name) {
    return isBuiltIn(name.catalog(), name.schema())
        ? Optional.empty()
        : catalogs.find(name.catalog()).filter(connector -> connector.hasSchema(name.schema()));
  }

  @Override
  public Optional<Snapshot> snapshot(TableName name, Map<String, Predicate<String>> wanted) {
    return builtIn(name)
        .map(
            table -> {
              RowSet rows = new RowSet(table.header());
              table.fill().accept(new Inventory(this, name, rows.columns(), wanted), rows);
              return new Snapshot(
                  rows.columns(), rows.rows().stream().map(List::<Expr>copyOf).toList());
            });
  }

  private Optional<SystemTables.Definition> builtIn(TableName name) {
    return isBuiltIn(name.catalog(), name.schema()) && hasSchema(name.catalog(), name.schema())
        ? SystemTables.find(name.schema(), name.name())
        : Optional.empty();
  }

  @Override
  public StrettoException missing(TableName name, Node where) {
    requireSchema(name.catalog(), name.schema(), where);
    return Errors.invalid(where, "Table '" + name + "' does not exist");
  }

  RuntimeSnapshot runtime() {
    return runtime.get();
  }

  /** False if the table's catalog promises that it has none. */
  public boolean mayHaveNulls(TableName name) {
    return connector(name).map(Connector::hasNulls).orElse(true);
  }
}
