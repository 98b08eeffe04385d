package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.FrameBound;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.WindowFrame;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.model.plan.WindowCall.Bound;
import dev.stretto.model.plan.WindowCall.Edge;
import dev.stretto.model.plan.WindowCall.Unit;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.subquery.Forms;
import java.util.List;

/** Checks and types one window frame. */
final class WindowFrames {
  private static final String BAD_OFFSET = "Window frame offset must not be negative or null";
  private static final Literal ONE_DAY = new Literal(Type.INTERVAL_DAY_TO_SECOND, "86400000");

  private final ExpressionAnalyzer analyzer;
  private final WindowFrame node;
  private final List<Deferred.Ordering> order;
  private final Unit unit;

  WindowFrames(ExpressionAnalyzer analyzer, WindowFrame node, List<Deferred.Ordering> order) {
    this.analyzer = analyzer;
    this.node = node;
    this.order = order;
    this.unit = Unit.valueOf(node.getType().name());
  }

  WindowCall.Frame frame() {
    Bound start = bound(node.getStart());
    Bound end = node.getEnd().map(this::bound).orElse(new Bound(Edge.CURRENT_ROW, null));
    if (start.edge() == Edge.UNBOUNDED_FOLLOWING
        || end.edge() == Edge.UNBOUNDED_PRECEDING
        || start.edge().compareTo(end.edge()) > 0) {
      throw Errors.invalid(
          node, "Window frame starting from " + words(start) + " cannot end with " + words(end));
    }
    return new WindowCall.Frame(unit, start, end);
  }

  private static String words(Bound bound) {
    return bound.edge().name().replace('_', ' ');
  }

  private Bound bound(FrameBound bound) {
    return new Bound(
        Edge.valueOf(bound.getType().name()),
        bound.getValue().map(this::offset).map(offset -> atRow(offset, bound)).orElse(null));
  }

  private Expr offset(Expression written) {
    Expr offset = analyzer.analyze(written);
    if (unit != Unit.ROWS && (order.isEmpty() || (unit == Unit.RANGE && order.size() > 1))) {
      throw Errors.invalid(
          node,
          "Window frame of type "
              + unit
              + " PRECEDING or FOLLOWING requires ORDER BY"
              + (unit == Unit.RANGE ? " with a single sort item" : ""));
    }
    Type type = offset.type();
    if (unit == Unit.RANGE) {
      if (!(type.isNumeric()
          || type.is(Kind.INTERVAL_DAY_TO_SECOND)
          || type.is(Kind.INTERVAL_YEAR_TO_MONTH))) {
        throw Errors.invalid(
            written,
            "Window frame RANGE offset must be a number or an interval (actual " + type + ")");
      }
      return checked(offset, written);
    }
    if (!(unit == Unit.ROWS ? type.is(Kind.INTEGER) || type.is(Kind.BIGINT) : type.isIntegral())) {
      throw Errors.invalid(
          written,
          "Window frame " + unit + " offset type must be INTEGER or BIGINT (actual " + type + ")");
    }
    return checked(Typing.coerce(offset, Type.BIGINT), written);
  }

  /** Where the distance that a RANGE offset spans depends on the row. */
  private Expr atRow(Expr offset, FrameBound bound) {
    if (unit != Unit.RANGE) {
      return offset;
    }
    Expr key = order.get(0).value();
    boolean earlier = (bound.getType() == FrameBound.Type.PRECEDING) != order.get(0).descending();
    Expr reached =
        Typing.operator(earlier ? Operators.SUBTRACT : Operators.ADD, "RANGE", key, offset);
    Expr low = earlier ? reached : key;
    Expr high = earlier ? key : reached;
    // DuckDB would count months in UTC, and takes a frame of a month for one of 30 days.
    if (offset.type().is(Kind.INTERVAL_YEAR_TO_MONTH) && !key.type().equals(offset.type())) {
      return Forms.coalesce(distance(low, high), ONE_DAY);
    }
    if (key.type().is(Kind.TIME) || key.type().is(Kind.TIME_WITH_TIME_ZONE)) {
      // Presto wraps such a bound around the clock, and its frame then lacks even the current row.
      String complaint =
          Errors.notSupported(bound, "A RANGE frame over times cannot reach past midnight")
              .failure()
              .message();
      return Forms.when(
          Forms.or(
              Forms.greater(low, high),
              Typing.operator(Operators.GREATER_OR_EQUAL, "RANGE", offset, ONE_DAY)),
          Forms.fail(ErrorCode.NOT_SUPPORTED, complaint, offset.type()),
          offset);
    }
    return offset;
  }

  /** Subtracting dates would count the hours that the session's clocks skip between them. */
  private static Expr distance(Expr low, Expr high) {
    return low.type().is(Kind.DATE)
        ? Typing.operator(
            Operators.MULTIPLY,
            "RANGE",
            ONE_DAY,
            Typing.call("date_diff", List.of(Forms.varchar("day"), low, high)))
        : Typing.operator(Operators.SUBTRACT, "RANGE", high, low);
  }

  private static Expr checked(Expr offset, Node where) {
    if (offset instanceof Literal literal) {
      if (literal.text() == null || literal.text().startsWith("-")) {
        throw Errors.at(where, ErrorCode.INVALID_WINDOW_FRAME, BAD_OFFSET);
      }
      return offset;
    }
    Type type = offset.type();
    return Forms.when(
        Exprs.predicate(Operators.GREATER_OR_EQUAL, offset, new Literal(type, "0")),
        offset,
        Forms.fail(ErrorCode.INVALID_WINDOW_FRAME, BAD_OFFSET, type));
  }
}
