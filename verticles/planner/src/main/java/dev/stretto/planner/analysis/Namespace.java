package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.QualifiedName;
import dev.stretto.catalog.Catalogs;
import dev.stretto.model.session.Session;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The catalog and schema that complete a partial name. */
public record Namespace(@Nullable String catalog, @Nullable String schema) {
  private static final String FILES = "files";

  /** With no catalog in the session, people's own files are the default. */
  public static Namespace of(Session session, Catalogs catalogs) {
    String catalog = session.catalog();
    String schema = session.schema();
    if (catalog == null && catalogs.find(FILES).isPresent()) {
      catalog = FILES;
    }
    if (schema == null && FILES.equals(catalog)) {
      schema = "default";
    }
    return new Namespace(
        catalog == null ? null : catalog.toLowerCase(Locale.ROOT),
        schema == null ? null : schema.toLowerCase(Locale.ROOT));
  }

  public TableName complete(QualifiedName name, Node where) {
    List<String> parts = name.getParts();
    int size = parts.size();
    if (size > 3) {
      throw Errors.invalid(where, "Too many dots in table name: " + name);
    }
    String inSchema = size > 1 ? parts.get(size - 2) : requireSchema(where);
    return new TableName(
        size > 2 ? parts.get(0) : requireCatalog(where), inSchema, parts.get(size - 1));
  }

  public String requireCatalog(Node where) {
    if (catalog == null) {
      throw Errors.invalid(where, "Catalog must be specified when session catalog is not set");
    }
    return catalog;
  }

  public String requireSchema(Node where) {
    if (schema == null) {
      throw Errors.invalid(where, "Schema must be specified when session schema is not set");
    }
    return schema;
  }
}
