package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.View;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What the analyzer needs to know of catalogs. */
public interface Metadata {
  Optional<Table> table(TableName name);

  Optional<View> view(TableName name);

  /**
   * A table of the system catalog or of an information schema, as it is now.
   *
   * @param wanted by column: a test that every row the query keeps passes, so others may be left
   *     out
   */
  Optional<Snapshot> snapshot(TableName name, Map<String, Predicate<String>> wanted);

  /** The error that names which part of the name is unknown. */
  StrettoException missing(TableName name, Node where);

  record Snapshot(List<Column> columns, List<List<Expr>> rows) {}
}
