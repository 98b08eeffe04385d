package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.Offset;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.SortKey;
import java.util.List;
import java.util.Optional;

/** A query's OFFSET and LIMIT. */
record Paging(long offset, long count) {
  static Paging of(Optional<Offset> offset, Optional<String> limit, Node where) {
    return new Paging(
        offset.map(rows -> number(rows.getRowCount(), rows)).orElse(0L),
        limit
            .filter(rows -> !rows.equalsIgnoreCase("all"))
            .map(rows -> number(rows, where))
            .orElse(Limit.ALL));
  }

  private static long number(String text, Node where) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw Errors.invalid(where, "Invalid row count: " + text);
    }
  }

  boolean limits() {
    return offset > 0 || count != Limit.ALL;
  }

  /** Sorts only if the order is seen, or decides which rows are kept. */
  PlanNode apply(PlanNode input, List<SortKey> order, boolean ordered) {
    PlanNode sorted = !order.isEmpty() && (ordered || limits()) ? new Sort(input, order) : input;
    return limits() ? new Limit(sorted, offset, count) : sorted;
  }
}
