package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One window function or windowed aggregate, whose result is the output symbol. */
public record WindowCall(
    Symbol output, String function, List<Expr> arguments, boolean ignoreNulls, Frame frame) {
  public record Frame(Unit unit, Bound start, Bound end) {
    public static final Frame DEFAULT =
        new Frame(
            Unit.RANGE,
            new Bound(Edge.UNBOUNDED_PRECEDING, null),
            new Bound(Edge.CURRENT_ROW, null));
  }

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  public record Bound(Edge edge, @Nullable Expr offset) {}
}
