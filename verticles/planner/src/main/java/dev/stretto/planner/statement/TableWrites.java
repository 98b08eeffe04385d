package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.ColumnDefinition;
import com.facebook.presto.sql.tree.CreateTable;
import com.facebook.presto.sql.tree.CreateTableAsSelect;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.Insert;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Property;
import com.facebook.presto.sql.tree.TableElement;
import dev.stretto.catalog.Table;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.Field;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.analysis.TypeNames;
import dev.stretto.planner.analysis.Typing;
import dev.stretto.planner.distribution.PhysicalPlanner;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.system.CatalogMetadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Plans the statements that store rows: CREATE TABLE and INSERT. */
final class TableWrites {
  private static final String CREATE_TABLE = "CREATE TABLE";

  private final Request request;
  private final WriteTargets targets;
  private final CatalogMetadata metadata;
  private final Analysis analysis;

  TableWrites(WriteTargets targets) {
    this.request = targets.request();
    this.targets = targets;
    this.metadata = request.metadata();
    this.analysis = request.analysis();
  }

  Planning create(CreateTableAsSelect create) {
    return create(
        request.name(create.getName(), create),
        create.isNotExists(),
        create.getProperties(),
        create,
        () -> contents(create));
  }

  Planning create(CreateTable create) {
    return create(
        request.name(create.getName(), create),
        create.isNotExists(),
        create.getProperties(),
        create,
        () -> noRows(create));
  }

  private Planning create(
      TableName name,
      boolean unlessExists,
      List<Property> properties,
      Node where,
      Supplier<RelationPlan> contents) {
    metadata.requireSchema(name.catalog(), name.schema(), where);
    if (targets.exists(name)) {
      if (unlessExists) {
        return Answers.written(CREATE_TABLE, 0);
      }
      throw Errors.invalid(where, "Destination table '" + name + "' already exists");
    }
    List<String> partitionedBy = new TableProperties(analysis).partitioning(properties);
    RelationPlan rows = contents.get();
    List<Column> columns = storable(rows, where);
    WriteHandle write =
        targets
            .writer(name, where)
            .beginCreate(
                request.message().query(), name.schema(), name.name(), columns, partitionedBy);
    return planned(
        write,
        CREATE_TABLE,
        () -> {
          // The connector may store the columns in another order, or with wider types.
          Map<String, Field> byName =
              Plans.pair(columns.stream().map(Column::name).toList(), rows.fields());
          return arranged(rows.plan(), byName, write.columns());
        });
  }

  private RelationPlan contents(CreateTableAsSelect create) {
    RelationPlan query = analysis.query(create.getQuery());
    RelationPlan rows =
        create.getColumnAliases().map(aliases -> query.named(aliases, create)).orElse(query);
    return create.isWithData()
        ? rows
        : new RelationPlan(new Values(rows.plan().outputs(), List.of()), rows.fields());
  }

  private RelationPlan noRows(CreateTable create) {
    List<Field> fields = new ArrayList<>();
    for (TableElement element : create.getElements()) {
      if (!(element instanceof ColumnDefinition column)
          || !column.isNullable()
          || !column.getProperties().isEmpty()) {
        throw Errors.notSupported(element, "CREATE TABLE supports only column names and types");
      }
      String name = column.getName().getValue();
      fields.add(
          Field.of(name, analysis.names().symbol(name, TypeNames.parse(column.getType(), column))));
    }
    return new RelationPlan(
        new Values(fields.stream().map(Field::symbol).toList(), List.of()), fields);
  }

  static List<Column> storable(RelationPlan rows, Node where) {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Field field : rows.fields()) {
      if (field.name() == null) {
        throw Errors.invalid(
            where, "Column name not specified at position " + (columns.size() + 1));
      }
      String name = field.name().toLowerCase(Locale.ROOT);
      if (field.type().is(Kind.UNKNOWN)) {
        throw Errors.invalid(where, "Column type is unknown: " + name);
      }
      if (columns.put(name, new Column(name, field.type())) != null) {
        throw Errors.invalid(where, "Column name '" + name + "' specified more than once");
      }
    }
    return List.copyOf(columns.values());
  }

  Planning insert(Insert insert) {
    TableName name = request.name(insert.getTarget(), insert);
    Table table =
        metadata
            .table(name)
            .orElseThrow(
                () ->
                    metadata.columns(name).isPresent()
                        ? Errors.notSupported(
                            insert, "Inserting into views and system tables is not supported")
                        : metadata.missing(name, insert));
    List<Column> filled =
        insert.getColumns().map(names -> columnsNamed(table, names)).orElse(table.columns());
    RelationPlan rows = analysis.query(insert.getQuery());
    List<Type> expected = filled.stream().map(Column::type).toList();
    List<Type> given = rows.types();
    if (given.size() != expected.size()
        || !IntStream.range(0, given.size())
            .allMatch(i -> Coercions.canCoerce(given.get(i), expected.get(i)))) {
      throw Errors.invalid(
          insert.getQuery(),
          "Insert query has mismatched column types: Table: " + expected + ", Query: " + given);
    }
    WriteHandle write = targets.writer(name, insert).beginInsert(request.message().query(), table);
    return planned(
        write,
        "INSERT",
        () ->
            arranged(
                rows.plan(),
                Plans.pair(filled.stream().map(Column::name).toList(), rows.fields()),
                write.columns()));
  }

  private static List<Column> columnsNamed(Table table, List<Identifier> names) {
    Set<Column> filled = new LinkedHashSet<>();
    for (Identifier name : names) {
      Column column =
          table.columns().stream()
              .filter(each -> each.name().equalsIgnoreCase(name.getValue()))
              .findFirst()
              .orElseThrow(
                  () ->
                      Errors.invalid(
                          name,
                          "Insert column name does not exist in target table: " + name.getValue()));
      if (!filled.add(column)) {
        throw Errors.invalid(
            name, "Insert column name is specified more than once: " + name.getValue());
      }
    }
    return List.copyOf(filled);
  }

  /** The target's columns in its order, NULL where the statement gives none. */
  private PlanNode arranged(PlanNode rows, Map<String, Field> given, List<Column> columns) {
    List<Symbol> outputs = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (Column column : columns) {
      Field field = given.get(column.name());
      outputs.add(analysis.names().symbol(column.name(), column.type()));
      values.add(
          field == null
              ? Forms.nullOf(column.type())
              : Typing.coerce(field.symbol(), column.type()));
    }
    return new Project(rows, outputs, values);
  }

  private Planned planned(WriteHandle write, String updateType, Supplier<PlanNode> rows) {
    try {
      QueryPlan plan =
          PhysicalPlanner.plan(
              new TableWrite(rows.get(), write),
              analysis::table,
              request.session(),
              request.message().cluster());
      return new Planned(plan, List.of(new Column("rows", Type.BIGINT)), updateType, write, false);
    } catch (RuntimeException e) {
      Writes.abort(targets.catalogs(), write);
      throw e;
    }
  }
}
