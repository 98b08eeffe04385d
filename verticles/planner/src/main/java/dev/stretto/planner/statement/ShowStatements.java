package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.QualifiedName;
import com.facebook.presto.sql.tree.ShowCatalogs;
import com.facebook.presto.sql.tree.ShowColumns;
import com.facebook.presto.sql.tree.ShowCreate;
import com.facebook.presto.sql.tree.ShowFunctions;
import com.facebook.presto.sql.tree.ShowSchemas;
import com.facebook.presto.sql.tree.ShowStats;
import com.facebook.presto.sql.tree.ShowTables;
import com.facebook.presto.sql.tree.Statement;
import com.facebook.presto.sql.tree.StringLiteral;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.View;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.type.Type;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.NameFilters;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.system.CatalogMetadata;
import dev.stretto.planner.system.RowSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** SHOW and DESCRIBE. */
final class ShowStatements {
  private final Request request;
  private final CatalogMetadata metadata;

  ShowStatements(Request request) {
    this.request = request;
    this.metadata = request.metadata();
  }

  /** Empty if the statement is of another kind. */
  Optional<Answered> run(Statement statement) {
    RowSet rows = null;
    if (statement instanceof ShowCatalogs show) {
      rows = names("Catalog", metadata.catalogs(), like(show.getLikePattern(), show.getEscape()));
    } else if (statement instanceof ShowSchemas show) {
      String catalog =
          show.getCatalog()
              .map(Identifier::getValueLowerCase)
              .orElseGet(() -> request.namespace().requireCatalog(show));
      metadata.requireCatalog(catalog, show);
      rows =
          names("Schema", metadata.schemas(catalog), like(show.getLikePattern(), show.getEscape()));
    } else if (statement instanceof ShowTables show) {
      rows = tables(show);
    } else if (statement instanceof ShowColumns show) {
      rows = columns(request.name(show.getTable(), show), show);
    } else if (statement instanceof ShowFunctions show) {
      rows = functions(like(show.getLikePattern(), show.getEscape()));
    } else if (statement instanceof ShowStats show) {
      rows = new Statistics(request).of(show);
    } else if (statement instanceof ShowCreate show) {
      rows = definition(show);
    }
    return Optional.ofNullable(rows).map(Answers::rows);
  }

  static Predicate<String> like(Optional<String> pattern, Optional<String> escape) {
    if (escape.isPresent() && escape.get().length() != 1) {
      throw new StrettoException(
          ErrorCode.INVALID_FUNCTION_ARGUMENT, "Escape string must be a single character");
    }
    return NameFilters.like(pattern.orElse("%"), escape);
  }

  private static RowSet names(String column, List<String> names, Predicate<String> wanted) {
    RowSet rows = new RowSet(column);
    names.stream().filter(wanted).sorted().forEach(name -> rows.add(name));
    return rows;
  }

  private RowSet tables(ShowTables show) {
    List<String> parts =
        show.getSchema()
            .map(QualifiedName::getParts)
            .orElseGet(() -> List.of(request.namespace().requireSchema(show)));
    if (parts.size() > 2) {
      throw Errors.invalid(show, "Too many parts in schema name: " + String.join(".", parts));
    }
    String catalog = parts.size() == 2 ? parts.get(0) : request.namespace().requireCatalog(show);
    String schema = parts.get(parts.size() - 1);
    metadata.requireSchema(catalog, schema, show);
    return names(
        "Table", metadata.tables(catalog, schema), like(show.getLikePattern(), show.getEscape()));
  }

  private RowSet columns(TableName name, Node where) {
    RowSet rows = new RowSet("Column,Type,Extra,Comment");
    metadata
        .columns(name)
        .orElseThrow(() -> metadata.missing(name, where))
        .forEach(column -> rows.add(column.name(), column.type(), "", ""));
    return rows;
  }

  private static RowSet functions(Predicate<String> wanted) {
    RowSet rows =
        new RowSet(
            "Function,Return Type,Argument Types,Function Type,Deterministic:boolean,Description,"
                + "Variable Arity:boolean,Built In:boolean,Temporary:boolean,Language");
    for (FunctionTable.Listing function : FunctionTable.listings()) {
      if (wanted.test(function.name())) {
        rows.add(
            function.name(),
            function.returnType(),
            function.argumentTypes(),
            function.kind().name().toLowerCase(Locale.ROOT),
            function.deterministic(),
            function.chapter(),
            function.variadic(),
            true,
            false,
            "");
      }
    }
    return rows;
  }

  private RowSet definition(ShowCreate show) {
    if (show.getType() != ShowCreate.Type.VIEW && show.getType() != ShowCreate.Type.TABLE) {
      throw Errors.notSupported(show, "SHOW CREATE is supported only for tables and views");
    }
    TableName name = request.name(show.getName(), show);
    if (show.getType() == ShowCreate.Type.VIEW) {
      View view =
          metadata
              .view(name)
              .orElseThrow(() -> Errors.invalid(show, "View '" + name + "' does not exist"));
      return new RowSet("Create View").add("CREATE VIEW " + name.asSql() + " AS\n" + view.sql());
    }
    if (metadata.view(name).isPresent()) {
      throw Errors.invalid(show, "Relation '" + name + "' is a view, not a table");
    }
    String constraint = metadata.mayHaveNulls(name) ? "" : " NOT NULL";
    String columns =
        metadata.columns(name).orElseThrow(() -> metadata.missing(name, show)).stream()
            .map(column -> "   " + new Type.Field(column.name(), column.type()) + constraint)
            .collect(Collectors.joining(",\n"));
    return new RowSet("Create Table")
        .add("CREATE TABLE " + name.asSql() + " (\n" + columns + "\n)" + properties(name));
  }

  private String properties(TableName name) {
    List<String> keys = metadata.table(name).map(Table::partitionKeys).orElse(List.of());
    return keys.isEmpty()
        ? ""
        : keys.stream()
            .map(key -> new StringLiteral(key).toString())
            .collect(Collectors.joining(",", "\nWITH (\n   partitioned_by = ARRAY[", "]\n)"));
  }
}
