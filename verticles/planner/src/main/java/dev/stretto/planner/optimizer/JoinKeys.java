package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.PlanNode.JoinKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates how the equalities of a join thin out its pairs of rows. */
final class JoinKeys {
  /** An anti join is written because some rows have no match, whatever the statistics suggest. */
  private static final double MIN_UNMATCHED = 0.5;

  private static final double MATCHED_WITH_RESIDUAL = 0.8;

  /** Beside other keys, a computed one, such as a group's minimum, mostly follows from them. */
  private static final double DEPENDENT_KEY_DIVISOR = 4;

  private record Tables(
      ColumnEstimate.@Nullable Origin left, ColumnEstimate.@Nullable Origin right) {}

  private record Key(ColumnEstimate left, ColumnEstimate right) {
    boolean isComputed() {
      return left.isComputed() || right.isComputed();
    }
  }

  private final Map<Tables, List<Key>> keys = new HashMap<>();

  void add(ColumnEstimate left, ColumnEstimate right) {
    keys.computeIfAbsent(new Tables(left.origin(), right.origin()), tables -> new ArrayList<>())
        .add(new Key(left, right));
  }

  /**
   * One in how many pairs matches. Several keys between two tables are rarely independent: they are
   * taken to be the smaller table's own key.
   */
  double divisor() {
    double divisor = 1;
    for (Map.Entry<Tables, List<Key>> entry : keys.entrySet()) {
      double product = 1;
      double largest = 1;
      for (Key key : entry.getValue()) {
        double one = divisor(key);
        product *= one;
        largest = Math.max(largest, one);
      }
      ColumnEstimate.Origin left = entry.getKey().left();
      ColumnEstimate.Origin right = entry.getKey().right();
      double smallerTable = left == null || right == null ? 1 : Math.min(left.rows(), right.rows());
      divisor *= Math.max(largest, Math.min(product, smallerTable));
    }
    return divisor;
  }

  /**
   * How many rows a semi, anti or left join makes of each left row.
   *
   * @param residual the share of pairs with equal keys that pass the rest of the condition
   */
  double fanOut(JoinKind kind, double rightRows, double residual) {
    double matches = rightRows / divisor() * residual;
    double present =
        keys.values().stream()
            .flatMap(List::stream)
            .mapToDouble(key -> key.right().distinct() / divisor(key))
            .min()
            .orElse(1);
    double matched =
        Math.min(Math.min(1, present) * (residual < 1 ? MATCHED_WITH_RESIDUAL : 1), matches);
    return switch (kind) {
      case SEMI -> matched;
      case ANTI -> Math.max(1 - matched, MIN_UNMATCHED);
      case INNER -> matches;
      default -> matches + 1 - matched;
    };
  }

  private double divisor(Key key) {
    double alone = key.left().joinDivisor(key.right());
    boolean dependent =
        key.isComputed() && !keys.values().stream().flatMap(List::stream).allMatch(Key::isComputed);
    return dependent ? Math.min(alone, DEPENDENT_KEY_DIVISOR) : alone;
  }
}
