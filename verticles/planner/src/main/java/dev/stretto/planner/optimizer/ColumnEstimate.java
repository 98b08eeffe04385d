package dev.stretto.planner.optimizer;

import dev.stretto.catalog.DomainFilter;
import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What is expected of one column's values.
 *
 * @param domain how many values these were drawn from: filters on other columns leave it as it is
 * @param low NaN if unknown, as is {@code high}
 * @param guessed whether {@code distinct} is only an upper bound
 */
public record ColumnEstimate(
    double distinct,
    double domain,
    double nullFraction,
    double bytes,
    double low,
    double high,
    boolean guessed,
    @Nullable Origin origin) {
  /** The scan that a column comes from, and the rows of its table. */
  public record Origin(SourceId scan, double rows) {}

  /** Equality with a constant is taken to keep at least this share when nothing better is known. */
  private static final double GUESSED_EQUALITY = 0.05;

  private static final double NEARLY_ALL = 0.9;

  static ColumnEstimate unknown(Type type, double most) {
    double distinct = type.is(Type.Kind.BOOLEAN) ? Math.min(most, 2) : most;
    return new ColumnEstimate(
        distinct,
        distinct,
        0,
        ColumnStatistics.usualBytes(type),
        Double.NaN,
        Double.NaN,
        distinct > 1,
        null);
  }

  static ColumnEstimate counted(Type type, double distinct) {
    return new ColumnEstimate(
        distinct,
        distinct,
        0,
        ColumnStatistics.usualBytes(type),
        Double.NaN,
        Double.NaN,
        false,
        null);
  }

  static ColumnEstimate of(Type type, ColumnStatistics statistics, Origin origin) {
    double low = position(statistics.low());
    double high = position(statistics.high());
    boolean countable =
        (type.isIntegral() || type.is(Type.Kind.DATE) || type.is(Type.Kind.BOOLEAN)) && high >= low;
    Double known = statistics.distinctValues();
    double bound = Math.min(origin.rows(), countable ? high - low + 1 : origin.rows());
    double distinct = Math.max(1, known == null ? bound : Math.min(known, bound));
    return new ColumnEstimate(
        distinct,
        distinct,
        statistics.nullFraction(),
        statistics.averageBytes(),
        low,
        high,
        known == null && !countable,
        origin);
  }

  /** NaN if the literal has no place on a line. */
  public static double position(@Nullable Literal literal) {
    BigDecimal position = literal == null ? null : DomainFilter.point(literal);
    return position == null ? Double.NaN : position.doubleValue();
  }

  boolean hasRange() {
    return high >= low && Double.isFinite(high - low);
  }

  /** Whether no two rows of its table seem to share a value. */
  boolean isKey() {
    return origin != null && !guessed && domain >= NEARLY_ALL * origin.rows();
  }

  boolean isComputed() {
    return guessed && origin == null;
  }

  double equalityShare() {
    return guessed ? Math.max(1 / distinct, GUESSED_EQUALITY) : 1 / distinct;
  }

  /** How many groups the column makes. */
  double groups() {
    return guessed ? Math.sqrt(distinct) : distinct;
  }

  /** After a filter on other columns has kept a share of the rows. */
  ColumnEstimate sampled(double rows, double share) {
    if (share >= 1) {
      return this;
    }
    double survivors = -distinct * Math.expm1(Math.max(1, rows / distinct) * Math.log1p(-share));
    return new ColumnEstimate(
        Math.max(1, Math.min(survivors, rows * share)),
        domain,
        nullFraction,
        bytes,
        low,
        high,
        guessed,
        origin);
  }

  /** After a filter on this column has kept a share of its values, all within a range. */
  ColumnEstimate restricted(double share, double from, double to) {
    return new ColumnEstimate(
        Math.max(1, distinct * share),
        Math.max(1, domain * share),
        0,
        bytes,
        from,
        to,
        guessed,
        origin);
  }

  /**
   * Branches of a union mostly share their values, except for the constants that tell them apart.
   */
  ColumnEstimate union(ColumnEstimate other) {
    boolean tagged = other.distinct == 1 && other.origin == null;
    return new ColumnEstimate(
        tagged ? distinct + 1 : Math.max(distinct, other.distinct),
        tagged ? domain + 1 : Math.max(domain, other.domain),
        Math.min(nullFraction, other.nullFraction),
        Math.max(bytes, other.bytes),
        tagged ? low : Math.min(low, other.low),
        tagged ? high : Math.max(high, other.high),
        distinct >= other.distinct ? guessed : other.guessed,
        null);
  }

  /** After adding a constant, or multiplying by one. */
  ColumnEstimate shifted() {
    return new ColumnEstimate(
        distinct, domain, nullFraction, bytes, Double.NaN, Double.NaN, guessed, origin);
  }

  /** After a join on equality with the other column. */
  ColumnEstimate matched(ColumnEstimate other) {
    double common = Math.max(1, distinct * other.distinct / joinDivisor(other));
    return new ColumnEstimate(
        common, common, 0, bytes, low, high, guessed && other.guessed, origin);
  }

  /** One in how many pairs of rows has equal values in the two columns. */
  double joinDivisor(ColumnEstimate other) {
    return Math.max(
        Math.max(distinctAgainst(other), other.distinctAgainst(this)),
        Math.min(domain, other.domain));
  }

  /**
   * A column whose values were not counted is taken to have no more than the one it is joined to.
   */
  private double distinctAgainst(ColumnEstimate other) {
    return guessed && other.origin != null ? Math.min(distinct, other.domain) : distinct;
  }
}
