package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.QualifiedName;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.session.Session;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Namespace;
import dev.stretto.planner.analysis.Parameters;
import dev.stretto.planner.analysis.TableName;

/** One statement's request, and what planning it may consult. */
record Request(
    PlanStatement message,
    Namespace namespace,
    dev.stretto.planner.system.CatalogMetadata metadata,
    Parameters parameters) {
  Session session() {
    return message.session();
  }

  Analysis analysis() {
    return new Analysis(session(), namespace, metadata, parameters);
  }

  /** For a statement that this one carries. */
  Request inner(String sql, Parameters values) {
    return new Request(
        new PlanStatement(message.query(), sql, session(), message.cluster()),
        namespace,
        metadata,
        values);
  }

  TableName name(QualifiedName name, Node where) {
    return namespace.complete(name, where);
  }
}
