package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.Range;
import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.catalog.files.format.Content.ColumnChunk;
import dev.stretto.catalog.files.format.Content.RowGroup;
import dev.stretto.catalog.files.format.Content.Sample;
import dev.stretto.catalog.files.scan.Snapshot.Member;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds up the row groups' metadata into estimates for the planner. */
final class TableStatistics {
  /** A column is clustered if its row groups' ranges, laid end to end, are at most this long. */
  private static final double MAX_OVERLAP = 1.25;

  /** A column with more different values than this for each row gains more with more rows. */
  private static final double MIN_KEY_DISTINCTNESS = 0.1;

  private static final double MAX_DAY = 2_900_000;
  private static final double MIN_DAY = -719_000;
  private static final double MAX_KEY = 9e18;

  private final Snapshot snapshot;
  private final double rows;

  TableStatistics(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.rows = snapshot.members().stream().mapToLong(member -> member.content().rows()).sum();
  }

  double rows() {
    return rows;
  }

  List<ColumnStatistics> columns() {
    List<Totals> totals =
        snapshot.columns().stream()
            .map(column -> new Totals(snapshot.column(column.name())))
            .toList();
    Optional<Member> largest =
        snapshot.members().stream().max(Comparator.comparing(member -> member.content().rows()));
    if (largest.isEmpty() || rows == 0) {
      return totals.stream().map(total -> total.statistics(null)).toList();
    }
    Member member = largest.get();
    Map<Integer, Sample> samples =
        member
            .content()
            .sampler()
            .sample(
                totals.stream()
                    .filter(Totals::clustered)
                    .map(total -> total.column.position(member))
                    .collect(Collectors.toSet()));
    return totals.stream()
        .map(total -> total.statistics(samples.get(total.column.position(member))))
        .toList();
  }

  /** For a table of which the snapshot is about this share. The rest may lie in any range. */
  List<ColumnStatistics> extrapolated(double share) {
    return columns().stream()
        .map(
            seen -> {
              double distinct = Objects.requireNonNullElse(seen.distinctValues(), rows);
              return new ColumnStatistics(
                  distinct > rows * MIN_KEY_DISTINCTNESS ? distinct / share : distinct,
                  seen.nullFraction(),
                  seen.averageBytes(),
                  null,
                  null,
                  null);
            })
        .toList();
  }

  /** How many values there are, if drawing from them at random gave the sample. */
  static double population(Sample sample, double most) {
    double low = Math.max(1, sample.distinct());
    double high = Math.max(low, most);
    while (high / low > 1.001) {
      double middle = Math.sqrt(low * high);
      if (middle * -Math.expm1(-sample.values() / middle) < sample.distinct()) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return sample.distinct() >= sample.values() ? most : Math.rint(low);
  }

  private final class Totals {
    private final TableColumn column;
    private final Set<BigDecimal> starts = new HashSet<>();
    private final Set<Literal> partitions = new HashSet<>();
    private @Nullable BigDecimal low;
    private @Nullable BigDecimal high;
    private double lengths;
    private double nulls;
    private double bytes;
    private int groups;
    private int groupsWithNull;
    private boolean unranged;

    Totals(TableColumn column) {
      this.column = column;
      for (Member member : snapshot.members()) {
        if (column.isPartitionKey()) {
          partitions.add(column.partitionValue(member));
        }
        for (RowGroup group : member.content().rowGroups()) {
          add(column.chunk(member, group), group.rows());
        }
      }
    }

    private void add(ColumnChunk chunk, long groupRows) {
      groups++;
      bytes += chunk.bytes();
      nulls += Math.max(0, chunk.nulls());
      groupsWithNull += chunk.nulls() == 0 ? 0 : 1;
      if (chunk.range() instanceof Range.Points range) {
        low = low == null ? range.low() : low.min(range.low());
        high = high == null ? range.high() : high.max(range.high());
        lengths += range.high().subtract(range.low()).doubleValue();
        starts.add(range.low());
      } else if (chunk.nulls() != groupRows) {
        unranged = true;
      }
    }

    /** Row groups that may hold NULL are all read for the first range of keys, so few should. */
    boolean clustered() {
      Type type = column.type();
      if (low == null || high == null || unranged || column.isPartitionKey()) {
        return false;
      }
      boolean keyLike =
          type.is(Kind.DATE)
              ? low.doubleValue() > MIN_DAY && high.doubleValue() < MAX_DAY
              : type.isIntegral() && low.doubleValue() > -MAX_KEY && high.doubleValue() < MAX_KEY;
      return keyLike
          && starts.size() >= Math.max(2, groups / 2)
          && groupsWithNull <= Math.max(1, groups / 4)
          && lengths <= MAX_OVERLAP * high.subtract(low).doubleValue();
    }

    ColumnStatistics statistics(@Nullable Sample sample) {
      Type type = column.type();
      double usual = ColumnStatistics.usualBytes(type);
      boolean varies = type.isText() || type.is(Kind.VARBINARY) || !type.fields().isEmpty();
      return new ColumnStatistics(
          distinct(sample),
          rows == 0 ? 0 : nulls / rows,
          // A dictionary hides how long its values are, but they are seldom long.
          varies && rows > 0 ? Math.max(usual / 2, bytes / rows) : usual,
          literal(low),
          literal(high),
          clustered() ? (type.is(Kind.DATE) ? "ranges of dates" : "ranges of integers") : null);
    }

    private double distinct(@Nullable Sample sample) {
      if (column.isPartitionKey()) {
        return partitions.size();
      }
      Type type = column.type();
      double most = Math.min(rows - nulls, type.is(Kind.BOOLEAN) ? 2 : rows);
      if (low != null && high != null && !unranged && !type.isFloating()) {
        most = Math.min(most, high.subtract(low).movePointRight(type.scale()).doubleValue() + 1);
      }
      if (sample == null || sample.values() == 0) {
        return most;
      }
      boolean proportional = clustered() || sample.values() >= rows - nulls;
      return Math.min(
          most,
          proportional
              ? Math.ceil((rows - nulls) * sample.distinct() / sample.values())
              : Math.rint(population(sample, most) * stretch()));
    }

    /** A sample sees only its row group's range, which in nearly sorted data is a small part. */
    private double stretch() {
      return low == null || high == null || unranged || lengths == 0 || starts.size() < groups / 2
          ? 1
          : Math.min(groups, Math.max(1, high.subtract(low).doubleValue() * groups / lengths));
    }

    private @Nullable Literal literal(@Nullable BigDecimal point) {
      if (point == null || unranged) {
        return null;
      }
      Type type = column.type();
      String text =
          switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> point.toPlainString();
            case REAL -> Float.toString(point.floatValue());
            case DOUBLE -> Double.toString(point.doubleValue());
            case DATE -> LocalDate.ofEpochDay(point.longValue()).toString();
            case TIMESTAMP -> TIMESTAMP.format(Instant.ofEpochMilli(point.longValue()));
            default -> null;
          };
      return text == null ? null : new Literal(type, text);
    }
  }

  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
}
