package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.planner.subquery.Renamer;
import dev.stretto.planner.subquery.Subplans;
import dev.stretto.planner.subquery.Subquery;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Restates expressions in terms of the columns that an aggregation leaves: each largest part that a
 * column holds becomes that column.
 */
final class Substitution {
  private final Map<Symbol, Deferred> deferred;
  private final Map<? extends Expr, ? extends Expr> columns;
  private final Set<Symbol> gone;

  /**
   * @param gone the columns that may no longer be read
   */
  Substitution(Analysis analysis, Map<? extends Expr, ? extends Expr> columns, Set<Symbol> gone) {
    this.deferred = analysis.deferred();
    this.columns = columns;
    this.gone = gone;
  }

  Expr apply(Expr expr, Node where, Supplier<String> complaint) {
    Expr column = columns.get(expr);
    return column != null
        ? column
        : new Pass(() -> Errors.invalid(where, complaint.get())).rewrite(expr);
  }

  private final class Pass {
    private final Supplier<StrettoException> complaint;

    Pass(Supplier<StrettoException> complaint) {
      this.complaint = complaint;
    }

    Expr rewrite(Expr expr) {
      if (expr instanceof Literal) {
        return expr;
      }
      Expr column = columns.get(expr);
      if (column != null) {
        return column;
      } else if (expr instanceof Call call) {
        return new Call(
            call.function(), call.arguments().stream().map(this::rewrite).toList(), call.type());
      } else if (expr instanceof Lambda lambda) {
        return new Lambda(lambda.parameters(), rewrite(lambda.body()));
      }
      Symbol symbol = (Symbol) expr;
      if (gone.contains(symbol)) {
        throw complaint.get();
      }
      Deferred part = deferred.get(symbol);
      if (part != null) {
        deferred.put(symbol, rewrite(part));
      }
      return symbol;
    }

    private Deferred rewrite(Deferred part) {
      if (part instanceof Deferred.Windowed window) {
        return window.map(this::rewrite);
      } else if (part instanceof Deferred.Once once) {
        return new Deferred.Once(rewrite(once.value()));
      } else if (part instanceof Deferred.Nested nested) {
        Subquery subquery = nested.subquery();
        Map<Symbol, Symbol> read = new HashMap<>();
        Subplans.correlation(subquery.plan())
            .forEach(symbol -> read.put(symbol, (Symbol) rewrite(symbol)));
        return new Deferred.Nested(
            nested.node(),
            new Subquery(
                subquery.form(),
                Renamer.replace(subquery.plan(), read),
                rewrite(subquery.operand()),
                subquery.operator()));
      }
      return part;
    }
  }
}
