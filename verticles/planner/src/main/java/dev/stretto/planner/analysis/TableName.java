package dev.stretto.planner.analysis;

/** A table's or view's full name, in lower case. */
public record TableName(String catalog, String schema, String name) {
  @Override
  public String toString() {
    return String.join(".", catalog, schema, name);
  }
}
