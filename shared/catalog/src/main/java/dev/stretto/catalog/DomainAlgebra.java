package dev.stretto.catalog;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.table.Domain;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Combines domains. Each result is a superset of the exact one. */
public final class DomainAlgebra {
  public static final Domain ANY = new Domain(null, null, null, true);

  /** Past this a union keeps only the range, so that a long chain of them stays cheap. */
  private static final int MAX_UNITED_VALUES = 1000;

  private DomainAlgebra() {}

  /** Whether domains can speak of the literal: it is not NULL, and its type's order is known. */
  public static boolean isOrdered(Literal literal) {
    return DomainFilter.point(literal) != null || DomainFilter.utf8(literal) != null;
  }

  /** Compares two {@linkplain #isOrdered ordered} literals of one kind as the engine does. */
  public static int compare(Literal first, Literal second) {
    BigDecimal position = DomainFilter.point(first);
    return position != null
        ? position.compareTo(Objects.requireNonNull(DomainFilter.point(second)))
        : Arrays.compareUnsigned(DomainFilter.utf8(first), DomainFilter.utf8(second));
  }

  /** These {@linkplain #isOrdered ordered} values, of which there is at least one, and no NULL. */
  public static Domain of(List<Literal> values) {
    return new Domain(
        Collections.min(values, DomainAlgebra::compare),
        Collections.max(values, DomainAlgebra::compare),
        values.stream().distinct().toList(),
        false);
  }

  public static Domain intersect(Domain first, Domain second) {
    Domain range =
        new Domain(
            tighter(first.low(), second.low(), 1),
            tighter(first.high(), second.high(), -1),
            null,
            false);
    List<Literal> values = first.values();
    if (values == null || (second.values() != null && second.values().size() < values.size())) {
      values = second.values();
    }
    return new Domain(
        range.low(),
        range.high(),
        values == null ? null : values.stream().filter(new DomainFilter(range)::allows).toList(),
        first.nullAllowed() && second.nullAllowed());
  }

  public static Domain union(Domain first, Domain second) {
    boolean nullAllowed = first.nullAllowed() || second.nullAllowed();
    List<Literal> ours = first.values();
    List<Literal> theirs = second.values();
    if (ours != null && ours.isEmpty()) {
      return new Domain(second.low(), second.high(), theirs, nullAllowed);
    }
    if (theirs != null && theirs.isEmpty()) {
      return new Domain(first.low(), first.high(), ours, nullAllowed);
    }
    return new Domain(
        looser(first.low(), second.low(), -1),
        looser(first.high(), second.high(), 1),
        ours == null || theirs == null || ours.size() + theirs.size() > MAX_UNITED_VALUES
            ? null
            : Stream.concat(ours.stream(), theirs.stream()).distinct().toList(),
        nullAllowed);
  }

  private static @Nullable Literal tighter(
      @Nullable Literal first, @Nullable Literal second, int direction) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return compare(first, second) * direction >= 0 ? first : second;
  }

  private static @Nullable Literal looser(
      @Nullable Literal first, @Nullable Literal second, int direction) {
    return first == null || second == null ? null : tighter(first, second, direction);
  }
}
