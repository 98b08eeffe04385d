package dev.stretto.planner.statement;

import com.facebook.presto.sql.parser.SqlBaseLexer;
import com.facebook.presto.sql.tree.ArrayConstructor;
import com.facebook.presto.sql.tree.ColumnDefinition;
import com.facebook.presto.sql.tree.CreateTable;
import com.facebook.presto.sql.tree.CreateTableAsSelect;
import com.facebook.presto.sql.tree.CreateView;
import com.facebook.presto.sql.tree.DropTable;
import com.facebook.presto.sql.tree.DropView;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.Insert;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Property;
import com.facebook.presto.sql.tree.Statement;
import com.facebook.presto.sql.tree.TableElement;
import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.TableWriter;
import dev.stretto.catalog.View;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.CommitWrite;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.Field;
import dev.stretto.planner.analysis.Namespace;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.analysis.TypeNames;
import dev.stretto.planner.analysis.Typing;
import dev.stretto.planner.distribution.PhysicalPlanner;
import dev.stretto.planner.parser.StatementParser;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.system.CatalogMetadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Statements that change a catalog. */
public final class Writes {
  private static final String CREATE_TABLE = "CREATE TABLE";

  private final Request request;
  private final Catalogs catalogs;
  private final CatalogMetadata metadata;
  private final Analysis analysis;

  Writes(Request request, Catalogs catalogs) {
    this.request = request;
    this.catalogs = catalogs;
    this.metadata = request.metadata();
    this.analysis = request.analysis();
  }

  public static Answered commit(Catalogs catalogs, CommitWrite commit) {
    catalogs
        .connector(commit.write().table().catalog())
        .writer()
        .commit(commit.write(), commit.staged());
    return Answers.written(
        commit.updateType(), commit.staged().stream().mapToLong(Written::rows).sum());
  }

  public static void abort(Catalogs catalogs, WriteHandle write) {
    catalogs.connector(write.table().catalog()).writer().abort(write);
  }

  /** Empty if the statement is of another kind. */
  Optional<Planning> run(Statement statement) {
    Planning reply = null;
    if (statement instanceof CreateTableAsSelect create) {
      reply =
          create(
              request.name(create.getName(), create),
              create.isNotExists(),
              create.getProperties(),
              create,
              () -> contents(create));
    } else if (statement instanceof CreateTable create) {
      reply =
          create(
              request.name(create.getName(), create),
              create.isNotExists(),
              create.getProperties(),
              create,
              () -> noRows(create));
    } else if (statement instanceof Insert insert) {
      reply = insert(insert);
    } else if (statement instanceof DropTable drop) {
      reply = drop(request.name(drop.getTableName(), drop), false, drop.isExists(), drop);
    } else if (statement instanceof DropView drop) {
      reply = drop(request.name(drop.getName(), drop), true, drop.isExists(), drop);
    } else if (statement instanceof CreateView create) {
      reply = createView(create);
    }
    return Optional.ofNullable(reply);
  }

  private TableWriter writer(TableName name, Node where) {
    metadata.requireSchema(name.catalog(), name.schema(), where);
    if (CatalogMetadata.isBuiltIn(name.catalog(), name.schema())) {
      throw Errors.at(
          where,
          ErrorCode.PERMISSION_DENIED,
          "Schema " + name.catalog() + "." + name.schema() + " is read-only");
    }
    if (request.session().inTransaction()) {
      throw Errors.notSupported(
          where, "Writes need auto-commit: a transaction could not roll them back");
    }
    return catalogs.connector(name.catalog()).writer();
  }

  private boolean exists(TableName name) {
    return metadata.tables(name.catalog(), name.schema()).contains(name.name());
  }

  private Planning create(
      TableName name,
      boolean unlessExists,
      List<Property> properties,
      Node where,
      Supplier<RelationPlan> contents) {
    TableWriter writer = writer(name, where);
    if (exists(name)) {
      if (unlessExists) {
        return Answers.written(CREATE_TABLE, 0);
      }
      throw Errors.invalid(where, "Destination table '" + name + "' already exists");
    }
    List<String> partitionedBy = partitioning(properties);
    RelationPlan rows = contents.get();
    WriteHandle write =
        writer.beginCreate(
            request.message().query(),
            name.schema(),
            name.name(),
            storable(rows, where),
            partitionedBy);
    return planned(
        write,
        CREATE_TABLE,
        () -> {
          // The connector may store the columns in another order, or with wider types.
          Map<String, Field> byName =
              Plans.pair(storable(rows, where).stream().map(Column::name).toList(), rows.fields());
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

  private static List<Column> storable(RelationPlan rows, Node where) {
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

  private List<String> partitioning(List<Property> properties) {
    List<String> columns = new ArrayList<>();
    for (Property property : properties) {
      String name = property.getName().getValueLowerCase();
      if (name.equals("partitioned_by") && property.getValue() instanceof ArrayConstructor array) {
        array.getValues().forEach(column -> columns.add(text(column)));
      } else if (!name.equals("format") || !text(property.getValue()).equals("parquet")) {
        throw Errors.at(
            property,
            ErrorCode.INVALID_TABLE_PROPERTY,
            "Invalid table property '"
                + name
                + "': expected partitioned_by = ARRAY['column', ...] or format = 'PARQUET'");
      }
    }
    return columns;
  }

  private String text(Expression written) {
    if (analysis.constant(written) instanceof Literal literal
        && literal.type().isText()
        && literal.text() != null) {
      return literal.text().toLowerCase(Locale.ROOT);
    }
    throw Errors.at(written, ErrorCode.INVALID_TABLE_PROPERTY, "Expected a string literal");
  }

  private Planning insert(Insert insert) {
    TableName name = request.name(insert.getTarget(), insert);
    TableWriter writer = writer(name, insert);
    Table table =
        metadata
            .table(name)
            .orElseThrow(
                () ->
                    exists(name)
                        ? Errors.notSupported(insert, "Inserting into views is not supported")
                        : metadata.missing(name, insert));
    List<Column> targets =
        insert.getColumns().map(names -> targets(table, names)).orElse(table.columns());
    RelationPlan rows = analysis.query(insert.getQuery());
    List<Type> expected = targets.stream().map(Column::type).toList();
    List<Type> given = rows.types();
    if (given.size() != expected.size()
        || !IntStream.range(0, given.size())
            .allMatch(i -> Coercions.canCoerce(given.get(i), expected.get(i)))) {
      throw Errors.invalid(
          insert.getQuery(),
          "Insert query has mismatched column types: Table: " + expected + ", Query: " + given);
    }
    WriteHandle write = writer.beginInsert(request.message().query(), table);
    return planned(
        write,
        "INSERT",
        () ->
            arranged(
                rows.plan(),
                Plans.pair(targets.stream().map(Column::name).toList(), rows.fields()),
                write.columns()));
  }

  private static List<Column> targets(Table table, List<Identifier> names) {
    Set<Column> targets = new LinkedHashSet<>();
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
      if (!targets.add(column)) {
        throw Errors.invalid(
            name, "Insert column name is specified more than once: " + name.getValue());
      }
    }
    return List.copyOf(targets);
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
      abort(catalogs, write);
      throw e;
    }
  }

  private Answered drop(TableName name, boolean view, boolean ifExists, Node where) {
    String kind = view ? "View" : "Table";
    Answered done = Answers.done("DROP " + kind.toUpperCase(Locale.ROOT));
    if (ifExists && !(metadata.hasSchema(name.catalog(), name.schema()) && exists(name))) {
      return done;
    }
    TableWriter writer = writer(name, where);
    if (!exists(name) || metadata.view(name).isPresent() != view) {
      throw Errors.invalid(
          where,
          kind
              + " '"
              + name
              + "' does not exist"
              + (exists(name)
                  ? ", but a " + (view ? "table" : "view") + " with that name does"
                  : ""));
    }
    if (view) {
      writer.dropView(name.schema(), name.name());
    } else {
      writer.dropTable(name.schema(), name.name());
    }
    return done;
  }

  private Answered createView(CreateView create) {
    TableName name = request.name(create.getName(), create);
    TableWriter writer = writer(name, create);
    String sql = StatementParser.textAfter(request.message().sql(), SqlBaseLexer.AS);
    if (StatementParser.parameterCount(sql) > 0) {
      throw Errors.invalid(create, "A view cannot have parameters");
    }
    storable(analysis.definition(name, create.getQuery()), create);
    Namespace namespace = request.namespace();
    writer.createView(
        name.schema(),
        name.name(),
        new View(sql, namespace.catalog(), namespace.schema()),
        create.isReplace());
    return Answers.done("CREATE VIEW");
  }
}
