package dev.stretto.catalog.generated;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TpchTable;
import java.util.List;

/** TPC-H, with Presto's unprefixed column names and doubles for money. */
final class Tpch implements Dataset {
  private static final List<String> SCHEMAS =
      List.of(
          "tiny", "sf1", "sf100", "sf300", "sf1000", "sf3000", "sf10000", "sf30000", "sf100000");
  private static final List<String> TABLES =
      List.of("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier");

  @Override
  public List<String> schemas() {
    return SCHEMAS;
  }

  @Override
  public boolean hasNulls() {
    return false;
  }

  @Override
  public List<String> tables() {
    return TABLES;
  }

  @Override
  public GeneratedTable table(String name, double scale) {
    TpchStatistics sizes = new TpchStatistics(scale);
    return switch (name) {
      case "customer" ->
          new TpchParts<>(
              TpchTable.CUSTOMER,
              sizes,
              (part, parts, text) -> new CustomerGenerator(scale, part, parts, words(), text));
      case "lineitem" ->
          new TpchParts<>(
              TpchTable.LINE_ITEM,
              sizes,
              (part, parts, text) -> new LineItemGenerator(scale, part, parts, words(), text));
      case "nation" ->
          new TpchParts<>(
              TpchTable.NATION, sizes, (part, parts, text) -> new NationGenerator(words(), text));
      case "orders" ->
          new TpchParts<>(
              TpchTable.ORDERS,
              sizes,
              (part, parts, text) -> new OrderGenerator(scale, part, parts, words(), text));
      case "part" ->
          new TpchParts<>(
              TpchTable.PART,
              sizes,
              (part, parts, text) -> new PartGenerator(scale, part, parts, words(), text));
      case "partsupp" ->
          new TpchParts<>(
              TpchTable.PART_SUPPLIER,
              sizes,
              (part, parts, text) -> new PartSupplierGenerator(scale, part, parts, text));
      case "region" ->
          new TpchParts<>(
              TpchTable.REGION, sizes, (part, parts, text) -> new RegionGenerator(words(), text));
      case "supplier" ->
          new TpchParts<>(
              TpchTable.SUPPLIER,
              sizes,
              (part, parts, text) -> new SupplierGenerator(scale, part, parts, words(), text));
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static Distributions words() {
    return Distributions.getDefaultDistributions();
  }
}
