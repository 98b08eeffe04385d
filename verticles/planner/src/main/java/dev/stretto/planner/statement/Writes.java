package dev.stretto.planner.statement;

import com.facebook.presto.sql.parser.SqlBaseLexer;
import com.facebook.presto.sql.tree.CreateTable;
import com.facebook.presto.sql.tree.CreateTableAsSelect;
import com.facebook.presto.sql.tree.CreateView;
import com.facebook.presto.sql.tree.Delete;
import com.facebook.presto.sql.tree.DropTable;
import com.facebook.presto.sql.tree.DropView;
import com.facebook.presto.sql.tree.Insert;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Statement;
import com.facebook.presto.sql.tree.Update;
import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.TableWriter;
import dev.stretto.catalog.View;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.CommitWrite;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.Namespace;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.parser.StatementParser;
import dev.stretto.planner.system.CatalogMetadata;
import java.util.Locale;
import java.util.Optional;

/** Statements that change a catalog. */
public final class Writes {
  private final Request request;
  private final WriteTargets targets;
  private final CatalogMetadata metadata;

  Writes(Request request, Catalogs catalogs) {
    this.request = request;
    this.targets = new WriteTargets(request, catalogs);
    this.metadata = request.metadata();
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
      reply = new TableWrites(targets).create(create);
    } else if (statement instanceof CreateTable create) {
      reply = new TableWrites(targets).create(create);
    } else if (statement instanceof Insert insert) {
      reply = new TableWrites(targets).insert(insert);
    } else if (statement instanceof DropTable drop) {
      reply = drop(request.name(drop.getTableName(), drop), false, drop.isExists(), drop);
    } else if (statement instanceof DropView drop) {
      reply = drop(request.name(drop.getName(), drop), true, drop.isExists(), drop);
    } else if (statement instanceof CreateView create) {
      reply = createView(create);
    } else if (statement instanceof Delete delete) {
      requireTable(delete.getTable());
    } else if (statement instanceof Update update) {
      requireTable(update.getTable());
    }
    return Optional.ofNullable(reply);
  }

  /** A wrong name is the user's mistake, even in a statement that would not be supported. */
  private void requireTable(com.facebook.presto.sql.tree.Table table) {
    TableName name = request.name(table.getName(), table);
    if (metadata.columns(name).isEmpty()) {
      throw metadata.missing(name, table);
    }
  }

  private Answered drop(TableName name, boolean view, boolean ifExists, Node where) {
    String kind = view ? "View" : "Table";
    Answered done = Answers.done("DROP " + kind.toUpperCase(Locale.ROOT));
    if (ifExists && !(metadata.hasSchema(name.catalog(), name.schema()) && targets.exists(name))) {
      return done;
    }
    metadata.requireSchema(name.catalog(), name.schema(), where);
    if (!targets.exists(name) || metadata.view(name).isPresent() != view) {
      throw Errors.invalid(
          where,
          kind
              + " '"
              + name
              + "' does not exist"
              + (targets.exists(name)
                  ? ", but a " + (view ? "table" : "view") + " with that name does"
                  : ""));
    }
    TableWriter writer = targets.writer(name, where);
    if (view) {
      writer.dropView(name.schema(), name.name());
    } else {
      writer.dropTable(name.schema(), name.name());
    }
    return done;
  }

  private Answered createView(CreateView create) {
    TableName name = request.name(create.getName(), create);

    String sql = StatementParser.textAfter(request.message().sql(), SqlBaseLexer.AS);
    if (!StatementParser.parameterPlaces(sql).isEmpty()) {
      throw Errors.invalid(create, "A view cannot have parameters");
    }
    TableWrites.storable(request.analysis().definition(name, create.getQuery()), create);
    Namespace namespace = request.namespace();
    targets
        .writer(name, create)
        .createView(
            name.schema(),
            name.name(),
            new View(sql, namespace.catalog(), namespace.schema()),
            create.isReplace());
    return Answers.done("CREATE VIEW");
  }
}
