package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.Node;
import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.TableWriter;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.TableName;
import dev.stretto.planner.system.CatalogMetadata;

/** Decides whether a statement may write to a name. */
record WriteTargets(Request request, Catalogs catalogs) {
  TableWriter writer(TableName name, Node where) {
    request.metadata().requireSchema(name.catalog(), name.schema(), where);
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

  boolean exists(TableName name) {
    return request.metadata().tables(name.catalog(), name.schema()).contains(name.name());
  }
}
