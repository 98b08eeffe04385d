package dev.stretto.catalog.generated;

import java.util.List;

/** A family of tables that can be generated at any scale. */
interface Dataset {
  List<String> schemas();

  List<String> tables();

  boolean hasNulls();

  /** One of {@link #tables}. */
  GeneratedTable table(String name, double scale);
}
