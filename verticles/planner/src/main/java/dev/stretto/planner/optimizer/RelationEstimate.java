package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is expected of a plan node's output. */
public record RelationEstimate(double rows, Map<Symbol, ColumnEstimate> columns) {
  /** Keeps products of many relations finite. */
  static final double MAX_ROWS = 1e30;

  private static final Set<String> ONE_TO_ONE =
      Set.of(Operators.ADD, Operators.SUBTRACT, Operators.MULTIPLY);

  public RelationEstimate {
    rows = Math.max(1, Math.min(rows, MAX_ROWS));
  }

  public ColumnEstimate column(Expr expr) {
    if (expr instanceof Symbol symbol) {
      ColumnEstimate known = columns.get(symbol);
      return known == null ? ColumnEstimate.unknown(symbol.type(), rows) : known;
    }
    if (expr instanceof Call call && call.function().equals(Operators.CAST)) {
      Expr operand = call.arguments().get(0);
      Type from = operand.type();
      if ((from.isNumeric() && call.type().isNumeric())
          || (from.isText() && call.type().isText())) {
        return column(operand);
      }
    }
    if (expr instanceof Call call
        && ONE_TO_ONE.contains(call.function())
        && call.arguments().get(1) instanceof Literal) {
      return column(call.arguments().get(0)).shifted();
    }
    double combinations =
        Exprs.symbols(expr).stream()
            .mapToDouble(symbol -> column(symbol).distinct())
            .reduce(1, (a, b) -> a * b);
    double most = Math.min(combinations, rows);
    double counted = expr instanceof Call call ? ComputedValues.most(call, this) : Double.NaN;
    return counted >= 1 && counted < most
        ? ColumnEstimate.counted(expr.type(), counted)
        : ColumnEstimate.unknown(expr.type(), most);
  }

  public double bytes(Collection<Symbol> symbols) {
    return rows * symbols.stream().mapToDouble(symbol -> column(symbol).bytes()).sum();
  }

  /**
   * How many combinations of the keys' values occur. A table's key determines its other columns.
   */
  public double groups(Collection<Symbol> keys) {
    Map<ColumnEstimate.Origin, List<ColumnEstimate>> byTable = new HashMap<>();
    double groups = 1;
    for (Symbol key : keys) {
      ColumnEstimate column = column(key);
      if (column.origin() == null) {
        groups *= column.groups();
      } else {
        byTable.computeIfAbsent(column.origin(), origin -> new ArrayList<>()).add(column);
      }
    }
    for (Map.Entry<ColumnEstimate.Origin, List<ColumnEstimate>> table : byTable.entrySet()) {
      double product =
          table.getValue().stream().mapToDouble(ColumnEstimate::groups).reduce(1, (a, b) -> a * b);
      groups *=
          table.getValue().stream()
              .filter(ColumnEstimate::isKey)
              .mapToDouble(ColumnEstimate::distinct)
              .min()
              .orElse(Math.min(product, table.getKey().rows()));
    }
    return Math.min(groups, rows);
  }

  /** After keeping a share of the rows, chosen without regard to any column. */
  RelationEstimate sampled(double share) {
    Map<Symbol, ColumnEstimate> kept = new HashMap<>(columns);
    kept.replaceAll((symbol, column) -> column.sampled(rows, share));
    return new RelationEstimate(rows * share, kept);
  }

  RelationEstimate with(Map<Symbol, ColumnEstimate> changed) {
    Map<Symbol, ColumnEstimate> all = new HashMap<>(columns);
    all.putAll(changed);
    return new RelationEstimate(rows, all);
  }
}
