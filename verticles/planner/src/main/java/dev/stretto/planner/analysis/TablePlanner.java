package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Query;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.View;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import dev.stretto.planner.parser.StatementParser;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans a name in a FROM clause: a WITH query, a table, a view or a system table. */
final class TablePlanner {
  private final Analysis analysis;

  TablePlanner(Analysis analysis) {
    this.analysis = analysis;
  }

  RelationPlan table(
      com.facebook.presto.sql.tree.Table node, Scope scope, Optional<Expression> where) {
    if (node.getTableVersionExpression().isPresent()) {
      throw Errors.notSupported(node, "Table versions are not supported");
    }
    Optional<RelationPlan> named =
        node.getName().getPrefix().isEmpty()
            ? scope.useQuery(node.getName().getSuffix())
            : Optional.empty();
    if (named.isPresent()) {
      return named.get();
    }
    TableName name = scope.namespace().complete(node.getName(), node);
    Metadata metadata = analysis.metadata();
    return analysis
        .table(name)
        .map(this::scan)
        .or(() -> metadata.view(name).map(view -> view(name, view, node)))
        .or(() -> metadata.snapshot(name, NameFilters.of(where, analysis)).map(this::values))
        .orElseThrow(() -> metadata.missing(name, node))
        .in(node.getName().getParts());
  }

  private RelationPlan scan(Table table) {
    List<Field> fields = fields(table.columns(), table.handle());
    return new RelationPlan(
        new Scan(
            analysis.names().source(),
            table.handle(),
            fields.stream().map(Field::symbol).toList(),
            table.columns().stream().map(Column::name).toList(),
            Map.of(),
            false,
            null),
        fields);
  }

  private RelationPlan values(Metadata.Snapshot snapshot) {
    List<Field> fields = fields(snapshot.columns(), null);
    return new RelationPlan(
        new Values(fields.stream().map(Field::symbol).toList(), snapshot.rows()), fields);
  }

  private List<Field> fields(List<Column> columns, @Nullable TableHandle origin) {
    return columns.stream()
        .map(
            column ->
                new Field(
                    column.name(),
                    List.of(),
                    analysis.names().symbol(column.name(), column.type()),
                    origin,
                    false))
        .toList();
  }

  private RelationPlan view(TableName name, View view, Node where) {
    if (!analysis.openViews().add(name)) {
      throw Errors.invalid(where, "View " + name + " is recursive");
    }
    try {
      if (!(StatementParser.parse(view.sql()) instanceof Query query)) {
        throw new StrettoException(ErrorCode.SYNTAX_ERROR, "it is not a query");
      }
      RelationPlan rows =
          new QueryPlanner(analysis)
              .query(query, Scope.root(new Namespace(view.catalog(), view.schema())), false);
      return new RelationPlan(
          rows.plan(), rows.fields().stream().map(TablePlanner::stored).toList());
    } catch (StrettoException e) {
      Cancellation.check();
      throw Errors.at(
          where,
          e.failure().code(),
          "Failed analyzing stored view '" + name + "': " + e.getMessage());
    } finally {
      analysis.openViews().remove(name);
    }
  }

  private static Field stored(Field field) {
    return Field.of(
        Objects.requireNonNullElse(field.name(), "").toLowerCase(Locale.ROOT), field.symbol());
  }
}
