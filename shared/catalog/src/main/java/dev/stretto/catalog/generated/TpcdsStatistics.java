package dev.stretto.catalog.generated;

import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Sizes and ranges at one scale. Keys follow from the sizes of the tables that they refer to. Other
 * columns come from a profile of scale 1, which {@code TpcdsProfile} among the tests writes.
 */
record TpcdsStatistics(Scaling scaling) {
  private static final Scaling PROFILED = new Scaling(1);
  private static final Map<String, List<String>> PROFILE = readProfile();
  private static final int SALES_PER_RETURN = 10;

  /** A column with at least this share of distinct values has more as its table grows. */
  private static final double GROWING = 0.3;

  private static final Pattern KEY =
      Pattern.compile(
          ".*_(item|customer|cdemo|hdemo|addr|store|promo|call_center|catalog_page|ship_mode|warehouse|web_page|web_site|reason|address)_sk");

  private static Map<String, List<String>> readProfile() {
    try (InputStream in = TpcdsStatistics.class.getResourceAsStream("tpcds-profile.csv")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(line -> List.of(line.split(",", -1)))
          .collect(Collectors.toMap(fields -> fields.get(0), fields -> fields));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int linesPerSale(Table table) {
    return switch (table) {
      case STORE_SALES, WEB_SALES -> 12;
      case CATALOG_SALES -> 9;
      default -> 1;
    };
  }

  long rowNumbers(Table table) {
    return scaling.getRowCount(table.isChild() ? table.getParent() : table);
  }

  long rows(Table table) {
    return table.isChild()
        ? rows(table.getParent()) / SALES_PER_RETURN
        : rowNumbers(table) * linesPerSale(table);
  }

  ColumnStatistics of(Table table, Column column) {
    List<String> profile = Objects.requireNonNull(PROFILE.get(column.name()), column.name());
    double distinct = Double.parseDouble(profile.get(1));
    String low = profile.get(4);
    String high = profile.get(5);
    long keys = keys(table, column.name());
    long profiledRows = new TpcdsStatistics(PROFILED).rows(table);
    if (keys > 0) {
      distinct = keys;
      low = "1";
      high = Long.toString(keys);
    } else if (distinct >= profiledRows * GROWING && !column.type().is(Type.Kind.DECIMAL)) {
      distinct = Math.ceil(distinct * rows(table) / profiledRows);
    }
    return new ColumnStatistics(
        Math.min(distinct, rows(table)),
        Double.parseDouble(profile.get(2)),
        Double.parseDouble(profile.get(3)),
        low.isEmpty() ? null : new Literal(column.type(), low),
        high.isEmpty() ? null : new Literal(column.type(), high),
        null);
  }

  /** How many keys the column draws from, if that depends on the scale; else zero. */
  private long keys(Table table, String column) {
    if (column.endsWith("_ticket_number") || column.endsWith("_order_number")) {
      return rowNumbers(table);
    }
    Matcher key = KEY.matcher(column);
    if (!key.matches()) {
      return 0;
    }
    return rows(
        switch (key.group(1)) {
          case "cdemo" -> Table.CUSTOMER_DEMOGRAPHICS;
          case "hdemo" -> Table.HOUSEHOLD_DEMOGRAPHICS;
          case "addr", "address" -> Table.CUSTOMER_ADDRESS;
          case "promo" -> Table.PROMOTION;
          default -> Table.getTable(key.group(1));
        });
  }
}
