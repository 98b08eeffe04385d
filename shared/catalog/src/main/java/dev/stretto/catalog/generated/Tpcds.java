package dev.stretto.catalog.generated;

import io.trino.tpcds.Table;
import java.util.List;

/** TPC-DS. */
final class Tpcds implements Dataset {
  private static final List<String> SCHEMAS =
      List.of(
          "tiny",
          "sf1",
          "sf10",
          "sf100",
          "sf300",
          "sf1000",
          "sf3000",
          "sf10000",
          "sf30000",
          "sf100000");

  @Override
  public List<String> schemas() {
    return SCHEMAS;
  }

  @Override
  public boolean hasNulls() {
    return true;
  }

  @Override
  public List<String> tables() {
    return Table.getBaseTables().stream().map(Table::getName).sorted().toList();
  }

  @Override
  public GeneratedTable table(String name, double scale) {
    return new TpcdsParts(Table.getTable(name), scale);
  }
}
