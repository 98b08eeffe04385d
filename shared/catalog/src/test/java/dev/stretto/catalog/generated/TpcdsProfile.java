package dev.stretto.catalog.generated;

import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import io.trino.tpcds.Table;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Prints {@code tpcds-profile.csv}: for each column at scale 1, its name, distinct values, share of
 * NULLs, average bytes, and lowest and highest value.
 */
final class TpcdsProfile {
  private static final int SAMPLED_PARTS = 4;

  private TpcdsProfile() {}

  public static void main(String[] arguments) {
    for (Table table : Table.getBaseTables()) {
      TpcdsParts parts = new TpcdsParts(table, 1);
      List<List<String>> rows =
          IntStream.rangeClosed(0, SAMPLED_PARTS)
              .map(i -> i * (parts.parts() - 1) / SAMPLED_PARTS)
              .distinct()
              .boxed()
              .flatMap(parts::texts)
              .toList();
      for (int i = 0; i < parts.columns().size(); i++) {
        int column = i;
        List<String> values =
            rows.stream().map(row -> row.get(column)).filter(Objects::nonNull).toList();
        System.out.println(line(parts.columns().get(i), values, rows.size(), parts.rows()));
      }
    }
  }

  private static String line(Column column, List<String> values, int sampled, long rows) {
    Set<String> distinct = new HashSet<>(values);
    Type type = column.type();
    Comparator<String> order =
        type.isNumeric() ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
    boolean ranged = !distinct.isEmpty() && (type.isNumeric() || type.is(Type.Kind.DATE));
    String low = ranged ? Collections.min(distinct, order) : "";
    String high = ranged ? Collections.max(distinct, order) : "";
    long count =
        distinct.size() > sampled * 0.9 ? distinct.size() * rows / sampled : distinct.size();
    if (ranged && column.name().endsWith("_date_sk") && rows > sampled) {
      // Some facts are generated in date order, so that a sample sees only some days.
      long days = Long.parseLong(high) - Long.parseLong(low);
      count = column.name().startsWith("inv_") ? days / 7 + 1 : days + 1;
    }
    double bytes =
        type.isText()
            ? 4 + values.stream().mapToInt(String::length).average().orElse(0)
            : dev.stretto.catalog.Table.ColumnStatistics.usualBytes(type);
    return String.format(
        Locale.ROOT,
        "%s,%d,%.3f,%.0f,%s,%s",
        column.name(),
        count,
        1 - (double) values.size() / sampled,
        bytes,
        low,
        high);
  }
}
