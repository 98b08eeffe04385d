package dev.stretto.planner.system;

import dev.stretto.engine.type.Coercions;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.subquery.Subplans;
import dev.stretto.planner.system.SystemTables.Definition;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code system.jdbc}: the results of {@link DatabaseMetaData}, with its column names. */
final class JdbcTables {
  private static final String TYPE_DETAILS = "decimal_digits:bigint,num_prec_radix:bigint,";

  private JdbcTables() {}

  static List<Definition> all() {
    return Subplans.concat(
        List.of(
            new Definition(
                "catalogs",
                "table_cat",
                (inventory, rows) -> inventory.catalogs().forEach(catalog -> rows.add(catalog))),
            new Definition(
                "schemas",
                "table_schem,table_catalog",
                (inventory, rows) ->
                    inventory
                        .schemas()
                        .forEach(schema -> rows.add(schema.name(), schema.catalog()))),
            new Definition(
                "table_types", "table_type", (inventory, rows) -> rows.add("TABLE").add("VIEW")),
            new Definition(
                "tables",
                "table_cat,table_schem,table_name,table_type,remarks,type_cat,type_schem,type_name,self_referencing_col_name,ref_generation",
                (inventory, rows) -> inventory.listTables(rows, "TABLE")),
            new Definition(
                "columns",
                "table_cat,table_schem,table_name,column_name,data_type:bigint,type_name,column_size:bigint,buffer_length:bigint,"
                    + TYPE_DETAILS
                    + "nullable:bigint,remarks,column_def,sql_data_type:bigint,sql_datetime_sub:bigint,char_octet_length:bigint,"
                    + "ordinal_position:bigint,is_nullable,scope_catalog,scope_schema,scope_table,source_data_type:bigint,"
                    + "is_autoincrement,is_generatedcolumn",
                (inventory, rows) ->
                    inventory.columns().forEach(column -> addColumn(column, rows))),
            new Definition(
                "types",
                "type_name,data_type:bigint,precision:bigint,literal_prefix,literal_suffix,create_params,nullable:bigint,"
                    + "case_sensitive:boolean,searchable:bigint,unsigned_attribute:boolean,fixed_prec_scale:boolean,"
                    + "auto_increment:boolean,local_type_name,minimum_scale:bigint,maximum_scale:bigint,sql_data_type:bigint,"
                    + "sql_datetime_sub:bigint,num_prec_radix:bigint",
                (inventory, rows) ->
                    Arrays.stream(Kind.values())
                        .filter(kind -> kind != Kind.UNKNOWN)
                        .forEach(kind -> addType(kind, rows)))),
        alwaysEmpty());
  }

  private static List<Definition> alwaysEmpty() {
    return List.of(
        Definition.empty(
            "procedures",
            "procedure_cat,procedure_schem,procedure_name,remarks,procedure_type:bigint,specific_name"),
        Definition.empty(
            "procedure_columns",
            "procedure_cat,procedure_schem,procedure_name,column_name,column_type:bigint,data_type:bigint,type_name,"
                + "precision:bigint,length:bigint,scale:bigint,radix:bigint,nullable:bigint,remarks,column_def,sql_data_type:bigint,"
                + "sql_datetime_sub:bigint,char_octet_length:bigint,ordinal_position:bigint,is_nullable,specific_name"),
        Definition.empty(
            "udts", "type_cat,type_schem,type_name,class_name,data_type,remarks,base_type"),
        Definition.empty(
            "super_types",
            "type_cat,type_schem,type_name,supertype_cat,supertype_schem,supertype_name"),
        Definition.empty("super_tables", "table_cat,table_schem,table_name,supertable_name"),
        Definition.empty(
            "attributes",
            "type_cat,type_schem,type_name,attr_name,data_type:bigint,attr_type_name,attr_size:bigint,"
                + TYPE_DETAILS
                + "nullable:bigint,remarks,attr_def,sql_data_type:bigint,sql_datetime_sub:bigint,char_octet_length:bigint,"
                + "ordinal_position:bigint,is_nullable,scope_catalog,scope_schema,scope_table,source_data_type:bigint"),
        Definition.empty(
            "pseudo_columns",
            "table_cat,table_schem,table_name,column_name,data_type:bigint,column_size:bigint,"
                + TYPE_DETAILS
                + "column_usage,remarks,char_octet_length:bigint,is_nullable"));
  }

  private static void addColumn(Inventory.TableColumn each, RowSet rows) {
    Type type = each.column().type();
    TableName table = each.table();
    rows.add(
        table.catalog(),
        table.schema(),
        table.name(),
        each.column().name(),
        code(type),
        type,
        size(type),
        0,
        type.is(Kind.DECIMAL) ? (Object) type.scale() : null,
        radix(type),
        DatabaseMetaData.columnNullableUnknown,
        null,
        null,
        null,
        null,
        type.isText() ? size(type) : null,
        each.position(),
        "");
  }

  private static void addType(Kind kind, RowSet rows) {
    int digits = Coercions.MAX_DECIMAL_DIGITS;
    Type type = new Type(kind, kind == Kind.DECIMAL ? digits : Type.UNBOUNDED, 0, List.of());
    rows.add(
        kind.sqlName(),
        code(type),
        size(type),
        null,
        null,
        null,
        DatabaseMetaData.typeNullable,
        type.isText(),
        DatabaseMetaData.typeSearchable,
        null,
        false,
        null,
        null,
        0,
        kind == Kind.DECIMAL ? digits : 0,
        null,
        null,
        radix(type));
  }

  private static int code(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case TINYINT -> Types.TINYINT;
      case SMALLINT -> Types.SMALLINT;
      case INTEGER -> Types.INTEGER;
      case BIGINT -> Types.BIGINT;
      case REAL -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case DECIMAL -> Types.DECIMAL;
      case CHAR -> Types.CHAR;
      case VARCHAR -> Types.VARCHAR;
      case VARBINARY -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIME_WITH_TIME_ZONE -> Types.TIME_WITH_TIMEZONE;
      case TIMESTAMP -> Types.TIMESTAMP;
      case TIMESTAMP_WITH_TIME_ZONE -> Types.TIMESTAMP_WITH_TIMEZONE;
      case ARRAY -> Types.ARRAY;
      default -> Types.JAVA_OBJECT;
    };
  }

  /** Digits of a number, or characters of anything else. */
  private static @Nullable Integer size(Type type) {
    return switch (type.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      case REAL -> 24;
      case DOUBLE -> 53;
      case DECIMAL, CHAR, VARCHAR -> type.precision();
      case VARBINARY -> Integer.MAX_VALUE;
      case DATE -> 14;
      case TIME -> 8;
      case TIME_WITH_TIME_ZONE -> 14;
      case TIMESTAMP -> 23;
      case TIMESTAMP_WITH_TIME_ZONE -> 29;
      default -> null;
    };
  }

  private static @Nullable Integer radix(Type type) {
    return type.isNumeric() ? Integer.valueOf(type.isFloating() ? 2 : 10) : null;
  }
}
