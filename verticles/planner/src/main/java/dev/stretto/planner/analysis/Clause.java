package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;

/** Where an expression stands, which decides what it may contain. */
enum Clause {
  SELECT("SELECT clause", true, true),
  ORDER_BY("ORDER BY clause", true, true),
  OUTER_ORDER_BY("ORDER BY clause", false, true),
  HAVING("HAVING clause", true, false),
  WINDOW("A window function", true, false),
  OUTER_WINDOW("A window function", false, false),
  AGGREGATE("An aggregation", false, false),
  WHERE("WHERE clause", false, false),
  GROUP_BY("GROUP BY clause", false, false),
  JOIN("JOIN clause", false, false),
  UNNEST("UNNEST", false, false),
  VALUES("VALUES", false, false),
  LAMBDA("Lambda expression", false, false),
  CONSTANT("Constant expression", false, false);

  private final String title;
  private final boolean aggregates;
  private final boolean windows;

  Clause(String title, boolean aggregates, boolean windows) {
    this.title = title;
    this.aggregates = aggregates;
    this.windows = windows;
  }

  Clause insideWindow() {
    return aggregates ? WINDOW : OUTER_WINDOW;
  }

  void requireAggregates(Node call) {
    require(aggregates, call, "aggregations or grouping operations");
  }

  void requireWindows(Node call) {
    require(windows, call, "window functions");
  }

  void requireSubqueries(Node subquery) {
    require(hasRows(), subquery, "subqueries");
  }

  /** Whether a part of the expression can be computed beforehand, as a column. */
  boolean hasRows() {
    return this != LAMBDA && this != CONSTANT;
  }

  private void require(boolean allowed, Node node, String what) {
    if (!allowed) {
      throw Errors.invalid(node, title + " cannot contain " + what);
    }
  }
}
