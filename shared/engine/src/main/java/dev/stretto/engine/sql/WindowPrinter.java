package dev.stretto.engine.sql;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Constants;
import dev.stretto.engine.function.core.NestedComparisons;
import dev.stretto.engine.type.SqlText;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.model.plan.WindowCall.Bound;
import dev.stretto.model.plan.WindowCall.Frame;
import dev.stretto.model.plan.WindowCall.Unit;
import dev.stretto.model.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the calls of one window. */
record WindowPrinter(Statement statement, PlanNode.Window window) {
  Select print(Select input) {
    Map<Symbol, String> calls = new LinkedHashMap<>();
    for (WindowCall call : window.calls()) {
      calls.put(call.output(), call(call));
    }
    return statement.extend(
        statement.extend(input, statement.expressions().takeInputColumns()), calls);
  }

  private String call(WindowCall call) {
    Frame frame = call.frame();
    String end =
        (call.ignoreNulls() ? " IGNORE NULLS" : "") + ") OVER (" + specification(frame) + ")";
    // DuckDB counts a negative number of rows in a frame that ends before it starts.
    boolean mayInvert = frame.start().offset() != null && frame.end().offset() != null;
    return statement
        .expressions()
        .aggregate(
            call.function(),
            call.arguments(),
            call.output().type(),
            (name, arguments) ->
                mayInvert && name.startsWith("count")
                    ? "greatest(" + name + "(" + arguments + end + ", 0)"
                    : name + "(" + arguments + end);
  }

  private String specification(Frame frame) {
    String partition =
        window.partitionBy().isEmpty()
            ? ""
            : window.partitionBy().stream()
                .map(NestedComparisons::canonical)
                .map(statement.expressions()::print)
                .collect(Collectors.joining(", ", "PARTITION BY ", ""));
    String order =
        window.order().isEmpty()
            ? ""
            : Select.sortKeys(window.order(), key -> sortValue(key, frame));
    return frame.equals(Frame.DEFAULT)
        ? partition + order
        : "%s%s %s BETWEEN %s AND %s"
            .formatted(
                partition,
                order,
                frame.unit(),
                bound(frame.start(), frame.unit()),
                bound(frame.end(), frame.unit()));
  }

  /** In a type to which DuckDB can add the frame's offsets without overflow. */
  private String sortValue(Symbol key, Frame frame) {
    String name = Select.name(key);
    if (frame.unit() != Unit.RANGE
        || (frame.start().offset() == null && frame.end().offset() == null)) {
      return statement.expressions().print(NestedComparisons.sortable(key));
    }
    return switch (key.type().kind()) {
      case TINYINT, SMALLINT, INTEGER -> SqlText.cast(name, Type.BIGINT);
      // An offset is time that has passed, whatever the session's clocks do.
      case TIMESTAMP ->
          instant(statement.expressions().print(Exprs.cast(key, Type.TIMESTAMP_WITH_TIME_ZONE)));
      case DATE -> SqlText.cast(name, Type.TIMESTAMP);
      case TIMESTAMP_WITH_TIME_ZONE, TIME_WITH_TIME_ZONE -> instant(name);
      default -> name;
    };
  }

  private static String instant(String zoned) {
    return "epoch_ms(" + Zoned.millis(zoned) + ")";
  }

  private String bound(Bound bound, Unit unit) {
    String edge = bound.edge().name().replace('_', ' ');
    Expr offset = bound.offset();
    if (offset == null) {
      return edge;
    }
    String amount = statement.expressions().print(offset);
    if (Constants.of(offset).map(Literal::text).filter(text -> !text.startsWith("-")).isEmpty()) {
      amount =
          "(CASE WHEN %1$s >= 0 THEN %1$s ELSE %2$s END)"
              .formatted(
                  amount,
                  Chapter.fail(
                      ErrorCode.INVALID_WINDOW_FRAME,
                      "Window frame offset must not be negative or null"));
    }
    return (unit == Unit.RANGE ? distance(amount, offset.type()) : amount) + " " + edge;
  }

  private String distance(String amount, Type type) {
    return type.is(Type.Kind.INTERVAL_DAY_TO_SECOND)
            && !window.order().get(0).symbol().type().equals(type)
        ? "to_microseconds(" + amount + " * 1000)"
        : amount;
  }
}
