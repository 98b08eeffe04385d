package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Unary;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What is known of a relation's rows: columns that are equal, and plain tests of single columns.
 */
final class Facts {
  private final Equivalences equal = new Equivalences();
  private final Set<Expr> tests = new LinkedHashSet<>();

  Facts add(Collection<Expr> conjuncts) {
    for (Expr conjunct : conjuncts) {
      Optional<Equality> equality = Equality.in(conjunct).filter(Facts::makesInterchangeable);
      if (equality.isPresent()) {
        equal.add(equality.get().left(), equality.get().right());
      } else if (Predicates.isPlainTest(conjunct) && Exprs.symbols(conjunct).size() == 1) {
        tests.add(conjunct);
      }
    }
    return this;
  }

  /** Equal doubles may differ in sign, and equal instants in zone, so tests do not carry over. */
  private static boolean makesInterchangeable(Equality equality) {
    Type type = equality.left().type();
    return equality.left() instanceof Symbol
        && equality.right() instanceof Symbol
        && (type.isIntegral()
            || type.isText()
            || type.is(Type.Kind.DECIMAL)
            || type.is(Type.Kind.DATE)
            || type.is(Type.Kind.TIMESTAMP));
  }

  /** Adds what the filters and joins of the plan establish. */
  Facts add(PlanNode node) {
    if (node instanceof Filter filter) {
      add(filter.input()).add(Exprs.conjuncts(filter.predicate()));
    } else if (node instanceof Project project) {
      add(project.input());
      Plans.definitions(project)
          .forEach(
              (output, value) -> {
                if (value instanceof Symbol && !value.equals(output)) {
                  equal.add(output, value);
                }
              });
    } else if (node instanceof Join given && given.kind() != JoinKind.FULL) {
      Join join = Joins.leftToRight(given);
      add(join.left());
      if (!join.kind().emitsUnmatchedLeft()) {
        add(join.right()).add(Joins.conditions(join));
      }
    } else if (node instanceof Unary unary && !(node instanceof Shared)) {
      add(unary.input());
    }
    return this;
  }

  /** The tests that hold for any of these columns. */
  List<Expr> testsOf(Set<Symbol> columns) {
    List<Expr> implied = new ArrayList<>();
    for (Expr test : tests) {
      Symbol tested = Exprs.symbols(test).iterator().next();
      for (Expr other : equal.of(tested)) {
        if (other instanceof Symbol symbol && columns.contains(symbol)) {
          implied.add(Exprs.substitute(test, Map.of(tested, symbol)));
        }
      }
    }
    return implied;
  }
}
