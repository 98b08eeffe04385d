package dev.stretto.planner.system;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The tables that the planner fills itself, by schema. */
final class SystemTables {
  /**
   * @param header as {@link RowSet} reads it
   */
  record Definition(String name, String header, BiConsumer<Inventory, RowSet> fill) {
    static Definition empty(String name, String header) {
      return new Definition(name, header, (inventory, rows) -> {});
    }
  }

  private static final Map<String, List<Definition>> BY_SCHEMA =
      Map.of(
          CatalogMetadata.INFORMATION_SCHEMA,
          informationSchema(),
          "metadata",
          metadata(),
          "jdbc",
          JdbcTables.all(),
          "runtime",
          RuntimeTables.all());

  private SystemTables() {}

  static List<String> names(String schema) {
    return BY_SCHEMA.getOrDefault(schema, List.of()).stream().map(Definition::name).toList();
  }

  static Optional<Definition> find(String schema, String name) {
    return BY_SCHEMA.getOrDefault(schema, List.of()).stream()
        .filter(table -> table.name().equals(name))
        .findFirst();
  }

  private static List<Definition> informationSchema() {
    return List.of(
        new Definition(
            "schemata",
            "catalog_name,schema_name",
            (inventory, rows) ->
                inventory.schemas().forEach(schema -> rows.add(schema.catalog(), schema.name()))),
        new Definition(
            "tables",
            "table_catalog,table_schema,table_name,table_type",
            (inventory, rows) -> inventory.listTables(rows, "BASE TABLE")),
        new Definition(
            "views",
            "table_catalog,table_schema,table_name,view_owner,view_definition",
            (inventory, rows) ->
                inventory
                    .tables()
                    .forEach(
                        table ->
                            inventory
                                .metadata()
                                .view(table)
                                .ifPresent(
                                    view ->
                                        rows.add(
                                            table.catalog(),
                                            table.schema(),
                                            table.name(),
                                            null,
                                            view.sql())))),
        new Definition(
            "columns",
            "table_catalog,table_schema,table_name,column_name,ordinal_position:bigint,column_default,is_nullable,data_type,comment,extra_info",
            (inventory, rows) ->
                inventory
                    .columns()
                    .forEach(
                        each ->
                            rows.add(
                                each.table().catalog(),
                                each.table().schema(),
                                each.table().name(),
                                each.column().name(),
                                each.position(),
                                null,
                                "YES",
                                each.column().type()))),
        Definition.empty("roles", "role_name"),
        Definition.empty("enabled_roles", "role_name"),
        Definition.empty("applicable_roles", "grantee,grantee_type,role_name,is_grantable"),
        Definition.empty(
            "table_privileges",
            "grantor,grantor_type,grantee,grantee_type,table_catalog,table_schema,table_name,privilege_type,is_grantable,with_hierarchy"));
  }

  private static List<Definition> metadata() {
    return List.of(
        new Definition(
            "catalogs",
            "catalog_name,connector_id",
            (inventory, rows) ->
                inventory.catalogs().forEach(catalog -> rows.add(catalog, catalog))),
        new Definition(
            "table_comments",
            "catalog_name,schema_name,table_name,comment",
            (inventory, rows) ->
                inventory
                    .tables()
                    .forEach(table -> rows.add(table.catalog(), table.schema(), table.name()))));
  }
}
