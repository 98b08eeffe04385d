package dev.stretto.planner.analysis;

import java.util.List;

/** A table's or view's full name, in lower case. */
public record TableName(String catalog, String schema, String name) {
  List<String> parts() {
    return List.of(catalog, schema, name);
  }

  @Override
  public String toString() {
    return String.join(".", parts());
  }
}
