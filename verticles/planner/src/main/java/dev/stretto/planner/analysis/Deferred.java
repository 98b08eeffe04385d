package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.SortItem;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.planner.subquery.Subplans;
import dev.stretto.planner.subquery.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A part of an expression that an operator of its own must compute. A symbol stands in for it. */
sealed interface Deferred {
  /** The expressions that must be computed first. */
  List<Expr> inputs();

  record Ordering(Expr value, boolean descending, boolean nullsFirst) {
    static Ordering of(SortItem item, Expr value) {
      Typing.requireOrderable(item, value.type(), "ORDER BY");
      return new Ordering(
          value,
          item.getOrdering() == SortItem.Ordering.DESCENDING,
          item.getNullOrdering() == SortItem.NullOrdering.FIRST);
    }

    static List<Expr> values(List<Ordering> order) {
      return order.stream().map(Ordering::value).toList();
    }

    Ordering by(Expr other) {
      return new Ordering(other, descending, nullsFirst);
    }
  }

  record Aggregation(
      String function, List<Expr> arguments, boolean distinct, Expr filter, List<Ordering> order)
      implements Deferred {
    @Override
    public List<Expr> inputs() {
      return Subplans.concat(Subplans.concat(arguments, List.of(filter)), Ordering.values(order));
    }
  }

  record Grouping(Node node, List<Expr> inputs) implements Deferred {}

  record Windowed(
      String function,
      List<Expr> arguments,
      boolean ignoreNulls,
      List<Expr> partitionBy,
      List<Ordering> order,
      WindowCall.Frame frame)
      implements Deferred {
    @Override
    public List<Expr> inputs() {
      List<Expr> inputs = new ArrayList<>(Subplans.concat(arguments, partitionBy));
      inputs.addAll(Ordering.values(order));
      Stream.of(frame.start(), frame.end())
          .flatMap(bound -> Stream.ofNullable(bound.offset()))
          .forEach(inputs::add);
      return inputs;
    }

    Windowed map(UnaryOperator<Expr> rule) {
      return new Windowed(
          function,
          arguments.stream().map(rule).toList(),
          ignoreNulls,
          partitionBy.stream().map(rule).toList(),
          order.stream().map(key -> key.by(rule.apply(key.value()))).toList(),
          new WindowCall.Frame(frame.unit(), map(frame.start(), rule), map(frame.end(), rule)));
    }

    private static WindowCall.Bound map(WindowCall.Bound bound, UnaryOperator<Expr> rule) {
      Expr offset = bound.offset();
      return offset == null ? bound : new WindowCall.Bound(bound.edge(), rule.apply(offset));
    }
  }

  record Nested(Node node, Subquery subquery) implements Deferred {
    @Override
    public List<Expr> inputs() {
      return Subplans.concat(List.of(subquery.operand()), Subplans.correlation(subquery.plan()));
    }
  }

  /** A non-deterministic value that its expression reads more than once. */
  record Once(Expr value) implements Deferred {
    @Override
    public List<Expr> inputs() {
      return List.of(value);
    }
  }
}
