package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Identifier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's or view's full name, in lower case. */
public record TableName(String catalog, String schema, String name) {
  /** With quotes around each part that is not a plain word. */
  public String asSql() {
    return Stream.of(catalog, schema, name)
        .map(
            part -> part.matches("[a-z_][a-z0-9_]*") ? part : new Identifier(part, true).toString())
        .collect(Collectors.joining("."));
  }

  @Override
  public String toString() {
    return String.join(".", catalog, schema, name);
  }
}
