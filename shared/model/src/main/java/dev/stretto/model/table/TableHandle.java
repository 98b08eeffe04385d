package dev.stretto.model.table;

/**
 * A table as one query sees it.
 *
 * @param state opaque to all but the connector: what it decided during planning
 */
public record TableHandle(String catalog, String schema, String name, String state) {
  @Override
  public String toString() {
    return catalog + "." + schema + "." + name;
  }
}
