package dev.stretto.planner.analysis;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.planner.subquery.Subplans;
import dev.stretto.planner.subquery.SubqueryJoins;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The plan of one SELECT as it grows, clause by clause. */
final class Block {
  private final Analysis analysis;
  private final Map<Symbol, Deferred> deferred;
  private PlanNode plan;

  Block(Analysis analysis, PlanNode plan) {
    this.analysis = analysis;
    this.deferred = analysis.deferred();
    this.plan = plan;
  }

  PlanNode plan() {
    return plan;
  }

  void replace(PlanNode next) {
    plan = next;
  }

  /**
   * Plain conditions go first, then subqueries, which become semi and anti joins where they can.
   */
  void filter(Expr predicate) {
    Map<Boolean, List<Expr>> conjuncts =
        Exprs.conjuncts(predicate).stream()
            .collect(Collectors.partitioningBy(conjunct -> pending(List.of(conjunct)).isEmpty()));
    plan = Subplans.filter(plan, Exprs.and(conjuncts.getOrDefault(true, List.of())));
    List<Expr> others = conjuncts.getOrDefault(false, List.of());
    for (Expr conjunct : others) {
      boolean negated = false;
      Expr test = conjunct;
      while (test instanceof Call call && call.function().equals(Operators.NOT)) {
        negated = !negated;
        test = call.arguments().get(0);
      }
      if (test instanceof Symbol symbol
          && deferred.get(symbol) instanceof Deferred.Nested nested
          && others.stream().filter(other -> Subplans.reads(other, Set.of(symbol))).count() == 1) {
        compute(List.of(nested.subquery().operand()));
        boolean keepFalse = negated;
        plan =
            Errors.within(
                nested.node(),
                () ->
                    new SubqueryJoins(analysis.names()).filter(plan, nested.subquery(), keepFalse));
      } else {
        compute(List.of(conjunct));
        plan = new Filter(plan, conjunct);
      }
    }
  }

  /** Makes each expression a column of the plan, unless it is one. */
  List<Symbol> columns(List<? extends Expr> exprs) {
    compute(exprs);
    Set<Symbol> present = new HashSet<>(plan.outputs());
    Map<Symbol, Expr> added = new LinkedHashMap<>();
    Map<Expr, Symbol> reused = new HashMap<>();
    List<Symbol> columns = new ArrayList<>();
    for (Expr expr : exprs) {
      Symbol column =
          expr instanceof Symbol symbol && present.contains(symbol) ? symbol : reused.get(expr);
      if (column == null) {
        column =
            analysis
                .names()
                .symbol(
                    expr instanceof Call call && !call.function().startsWith("$")
                        ? call.function()
                        : "expr",
                    expr.type());
        added.put(column, expr);
        if (FunctionTable.isDeterministic(expr)) {
          reused.put(expr, column);
        }
      }
      columns.add(column);
    }
    plan = Plans.extend(plan, added);
    return columns;
  }

  /** Like {@link #columns}, but literals and lambdas stay as they are. */
  Map<Expr, Expr> operands(List<Expr> exprs) {
    List<Expr> computed =
        exprs.stream()
            .filter(expr -> !(expr instanceof Literal || expr instanceof Lambda))
            .toList();
    return Plans.pair(computed, columns(computed));
  }

  /** The keys that sort by the orderings, whose values are columns or constants. */
  static List<SortKey> sortKeys(List<Deferred.Ordering> order, Map<Expr, Expr> columns) {
    Map<Symbol, SortKey> keys = new LinkedHashMap<>();
    for (Deferred.Ordering key : order) {
      if (columns.getOrDefault(key.value(), key.value()) instanceof Symbol symbol) {
        keys.putIfAbsent(symbol, new SortKey(symbol, key.descending(), key.nullsFirst()));
      }
    }
    return List.copyOf(keys.values());
  }

  /** Adds the operators that compute the expressions' subqueries and window functions. */
  void compute(List<? extends Expr> exprs) {
    Map<Symbol, Deferred.Windowed> windows = new LinkedHashMap<>();
    for (Symbol symbol : pending(exprs)) {
      Deferred part = deferred.remove(symbol);
      if (part instanceof Deferred.Windowed window) {
        windows.put(symbol, window);
      } else if (part instanceof Deferred.Once once) {
        compute(once.inputs());
        plan = Plans.extend(plan, Map.of(symbol, once.value()));
      } else if (part instanceof Deferred.Nested nested) {
        compute(List.of(nested.subquery().operand()));
        SubqueryJoins.Joined joined =
            Errors.within(
                nested.node(),
                () -> new SubqueryJoins(analysis.names()).value(plan, nested.subquery()));
        plan = Plans.extend(joined.plan(), Map.of(symbol, joined.value()));
      }
    }
    if (!windows.isEmpty()) {
      addWindows(windows);
    }
  }

  /** The symbols in the expressions that nothing computes yet. */
  List<Symbol> pending(List<? extends Expr> exprs) {
    return deferred.isEmpty()
        ? List.of()
        : exprs.stream()
            .flatMap(expr -> Exprs.symbols(expr).stream())
            .filter(deferred::containsKey)
            .distinct()
            .toList();
  }

  private record Partitioning(List<Symbol> keys, List<SortKey> order) {}

  private void addWindows(Map<Symbol, Deferred.Windowed> windows) {
    Map<Expr, Expr> columns =
        operands(windows.values().stream().flatMap(window -> window.inputs().stream()).toList());
    Map<Partitioning, List<WindowCall>> calls = new LinkedHashMap<>();
    windows.forEach(
        (output, written) -> {
          Deferred.Windowed window = written.map(expr -> columns.getOrDefault(expr, expr));
          List<Symbol> keys =
              window.partitionBy().stream()
                  .filter(Symbol.class::isInstance)
                  .map(Symbol.class::cast)
                  .distinct()
                  .toList();
          // A frame may need an order even where that order is a constant.
          List<Expr> values = Deferred.Ordering.values(window.order());
          Partitioning partitioning =
              new Partitioning(keys, sortKeys(window.order(), Plans.pair(values, columns(values))));
          calls
              .computeIfAbsent(partitioning, key -> new ArrayList<>())
              .add(
                  new WindowCall(
                      output,
                      window.function(),
                      window.arguments(),
                      window.ignoreNulls(),
                      window.frame()));
        });
    calls.forEach(
        (over, some) -> {
          List<Symbol> keys = SignedZeros.withSigns(this, over.keys());
          plan = new Window(plan, keys, over.order(), List.copyOf(some));
        });
  }
}
