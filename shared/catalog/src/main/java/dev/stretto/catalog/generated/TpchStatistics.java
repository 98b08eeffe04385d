package dev.stretto.catalog.generated;

import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import org.jspecify.annotations.Nullable;

/** Sizes and ranges at one scale, as the TPC-H specification's generation rules give them. */
record TpchStatistics(double scale) {
  private record Spread(double distinct, @Nullable String low, @Nullable String high) {
    static Spread of(double distinct) {
      return new Spread(distinct, null, null);
    }

    static Spread integers(long low, long high) {
      return new Spread(high - low + 1, Long.toString(low), Long.toString(high));
    }
  }

  /** Only the first 8 of every 32 order keys are used. */
  static long orderKey(long order) {
    return order / 8 * 32 + order % 8;
  }

  /** How many values the table's first column has. */
  long keys(String table) {
    return switch (table) {
      case "orders", "lineitem" -> (long) (1_500_000 * scale);
      case "part", "partsupp" -> (long) (200_000 * scale);
      case "customer" -> (long) (150_000 * scale);
      case "supplier" -> (long) (10_000 * scale);
      case "nation" -> 25;
      default -> 5;
    };
  }

  long rows(String table) {
    return keys(table) * (table.equals("lineitem") || table.equals("partsupp") ? 4 : 1);
  }

  ColumnStatistics of(String table, Column column) {
    Spread spread = spread(table, column.name());
    Type type = column.type();
    return new ColumnStatistics(
        Math.min(spread.distinct(), rows(table)),
        0,
        type.isText() ? 4 + type.precision() * 0.6 : ColumnStatistics.usualBytes(type),
        spread.low() == null ? null : new Literal(type, spread.low()),
        spread.high() == null ? null : new Literal(type, spread.high()),
        column.name().equals("orderkey") ? "orderkey at scale " + scale : null);
  }

  private Spread spread(String table, String column) {
    long customers = keys("customer");
    return switch (column) {
      case "orderkey" -> new Spread(keys("orders"), "1", Long.toString(orderKey(keys("orders"))));
      case "custkey" ->
          new Spread(
              table.equals("orders") ? customers * 2 / 3.0 : customers,
              "1",
              Long.toString(customers));
      case "partkey" -> Spread.integers(1, keys("part"));
      case "suppkey" -> Spread.integers(1, keys("supplier"));
      case "nationkey" -> Spread.integers(0, 24);
      case "regionkey" -> Spread.integers(0, 4);
      case "linenumber" -> Spread.integers(1, 7);
      case "size" -> Spread.integers(1, 50);
      case "availqty" -> Spread.integers(1, 9999);
      case "shippriority" -> Spread.integers(0, 0);
      case "quantity" -> new Spread(50, "1.0", "50.0");
      case "discount" -> new Spread(11, "0.0", "0.1");
      case "tax" -> new Spread(9, "0.0", "0.08");
      case "extendedprice" -> new Spread(1_000_000, "901.0", "104950.0");
      case "retailprice" -> new Spread(21_000, "901.0", "2099.0");
      case "supplycost" -> new Spread(99_901, "1.0", "1000.0");
      case "totalprice" -> new Spread(35_000_000, "850.0", "560000.0");
      case "acctbal" -> new Spread(1_099_999, "-999.99", "9999.99");
      case "orderdate" -> new Spread(2406, "1992-01-01", "1998-08-02");
      case "shipdate" -> new Spread(2526, "1992-01-02", "1998-12-01");
      case "commitdate" -> new Spread(2466, "1992-01-31", "1998-10-31");
      case "receiptdate" -> new Spread(2555, "1992-01-03", "1998-12-31");
      case "linestatus" -> Spread.of(2);
      case "returnflag", "orderstatus" -> Spread.of(3);
      case "shipinstruct" -> Spread.of(4);
      case "mktsegment", "orderpriority", "mfgr" -> Spread.of(5);
      case "shipmode" -> Spread.of(7);
      case "brand" -> Spread.of(25);
      case "container" -> Spread.of(40);
      case "type" -> Spread.of(150);
      case "clerk" -> Spread.of(1000 * Math.max(1, scale));
      default -> Spread.of(rows(table));
    };
  }
}
