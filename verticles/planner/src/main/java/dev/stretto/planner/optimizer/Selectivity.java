package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Estimates the share of rows that a predicate keeps. Columns are taken to be independent. */
final class Selectivity {
  private static final double RARE = 0.01;
  private static final double PATTERN = 0.1;
  private static final double UNKNOWN_RANGE = 0.33;
  private static final double UNKNOWN_TEST = 0.5;

  /** A threshold on a computed column, as in HAVING, mostly picks out the unusual groups. */
  private static final double OUTLIERS = 0.1;

  private final RelationEstimate input;
  private final Map<Symbol, ColumnEstimate> restricted = new HashMap<>();

  private Selectivity(RelationEstimate input) {
    this.input = input;
  }

  static double of(Expr predicate, RelationEstimate input) {
    return new Selectivity(input).share(predicate);
  }

  static RelationEstimate filter(RelationEstimate input, Expr predicate) {
    Selectivity selectivity = new Selectivity(input);
    double share = selectivity.share(predicate);
    selectivity.restricted.replaceAll(
        (symbol, column) -> {
          double own = column.distinct() / input.column(symbol).distinct();
          return column.sampled(input.rows() * own, share / own);
        });
    return input.sampled(share).with(selectivity.restricted);
  }

  private double share(Expr predicate) {
    if (!(predicate instanceof Call call)) {
      return predicate.equals(Literal.TRUE) ? 1 : UNKNOWN_TEST;
    }
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case Operators.AND -> arguments.stream().mapToDouble(this::share).reduce(1, (a, b) -> a * b);
      case Operators.OR -> either(call);
      case Operators.NOT -> Math.max(1 - apart(arguments.get(0)), 1 / (1 + input.rows()));
      case Operators.IS_NULL -> Math.max(column(arguments.get(0)).nullFraction(), RARE);
      case Operators.EQUAL -> equal(arguments.get(0), arguments.get(1));
      case Operators.NOT_EQUAL, Operators.DISTINCT_FROM ->
          Math.max(1 - new Selectivity(input).equal(arguments.get(0), arguments.get(1)), PATTERN);
      case Operators.IN -> among(arguments.get(0), arguments.size() - 1);
      case Operators.LIKE -> PATTERN;
      case Operators.LESS, Operators.LESS_OR_EQUAL -> range(call, true);
      case Operators.GREATER, Operators.GREATER_OR_EQUAL -> range(call, false);
      default -> UNKNOWN_TEST;
    };
  }

  private double either(Call disjunction) {
    double share =
        disjunction.arguments().stream()
            .mapToDouble(this::apart)
            .reduce(0, (a, b) -> a + b - a * b);
    Set<Symbol> tested = Exprs.symbols(disjunction);
    if (tested.size() != 1) {
      return share;
    }
    Symbol only = tested.iterator().next();
    ColumnEstimate column = column(only);
    // A test that follows from an earlier one of the same column keeps all that is left.
    double left = Math.min(1, share * input.column(only).distinct() / column.distinct());
    restrict(only, left, column.low(), column.high());
    return left;
  }

  /** The share for a test that need not hold in every kept row, and so restricts no column. */
  private double apart(Expr predicate) {
    return of(predicate, input);
  }

  private ColumnEstimate column(Expr expr) {
    return expr instanceof Symbol symbol
        ? restricted.getOrDefault(symbol, input.column(symbol))
        : input.column(expr);
  }

  private double equal(Expr left, Expr right) {
    if (left.equals(right)) {
      return 1;
    }
    return Exprs.symbols(right).isEmpty()
        ? among(left, 1)
        : 1 / column(left).joinDivisor(column(right));
  }

  private double among(Expr value, int candidates) {
    ColumnEstimate column = column(value);
    return restrict(
        value, Math.min(1, candidates * column.equalityShare()), column.low(), column.high());
  }

  private double range(Call comparison, boolean below) {
    Expr value = comparison.arguments().get(0);
    ColumnEstimate column = column(value);
    double bound =
        comparison.arguments().get(1) instanceof Literal literal
            ? ColumnEstimate.position(literal)
            : Double.NaN;
    if (!Double.isFinite(bound) || !column.hasRange()) {
      if (value instanceof Symbol && column.isComputed() && Double.isFinite(bound) && bound != 0) {
        return OUTLIERS;
      }
      return value instanceof Symbol && comparison.arguments().get(1) instanceof Symbol
          ? UNKNOWN_TEST
          : UNKNOWN_RANGE;
    }
    double from = below ? column.low() : Math.max(column.low(), bound);
    double to = below ? Math.min(column.high(), bound) : column.high();
    double span = column.high() - column.low();
    double share = span == 0 ? 1 : Math.max(0, to - from) / span;
    return restrict(
        value, Math.min(1, share + (1 - share) / column.distinct()), Math.min(from, to), to);
  }

  private double restrict(Expr value, double share, double from, double to) {
    ColumnEstimate column = column(value);
    if (value instanceof Symbol symbol) {
      restricted.put(symbol, column.restricted(share, from, to));
    }
    return share * Math.max(1 - column.nullFraction(), RARE);
  }
}
