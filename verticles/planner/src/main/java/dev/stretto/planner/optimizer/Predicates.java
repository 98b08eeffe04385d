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
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Questions about boolean expressions, and ways to build them. */
public final class Predicates {
  static final Set<String> COMPARISONS =
      Set.of(
          Operators.EQUAL,
          Operators.NOT_EQUAL,
          Operators.LESS,
          Operators.LESS_OR_EQUAL,
          Operators.GREATER,
          Operators.GREATER_OR_EQUAL);

  private static final Set<String> NULL_ON_NULL =
      Set.of(
          Operators.NOT,
          Operators.ADD,
          Operators.SUBTRACT,
          Operators.MULTIPLY,
          Operators.DIVIDE,
          Operators.MODULUS,
          Operators.NEGATE,
          Operators.LIKE);

  private static final Set<String> TESTS =
      Set.of(
          Operators.AND,
          Operators.OR,
          Operators.NOT,
          Operators.IN,
          Operators.IS_NULL,
          Operators.DISTINCT_FROM);

  private Predicates() {}

  /** The arguments if the expression calls the function, and otherwise none. */
  static List<Expr> arguments(Expr expr, String function) {
    return expr instanceof Call call && call.function().equals(function)
        ? call.arguments()
        : List.of();
  }

  static Expr or(Collection<Expr> disjuncts) {
    return switch (disjuncts.size()) {
      case 0 -> Literal.FALSE;
      case 1 -> disjuncts.iterator().next();
      default -> new Call(Operators.OR, List.copyOf(disjuncts), Type.BOOLEAN);
    };
  }

  static List<Expr> disjuncts(Expr predicate) {
    List<Expr> arguments = arguments(predicate, Operators.OR);
    return arguments.isEmpty()
        ? List.of(predicate)
        : arguments.stream().flatMap(argument -> disjuncts(argument).stream()).toList();
  }

  /** Turns {@code (a AND b) OR (a AND c)} into {@code a AND (b OR c)}. */
  public static Expr pullCommonFactors(Expr predicate) {
    List<List<Expr>> branches = disjuncts(predicate).stream().map(Exprs::conjuncts).toList();
    if (branches.size() < 2) {
      return predicate;
    }
    Set<Expr> common = new LinkedHashSet<>(branches.get(0));
    branches.forEach(branch -> common.retainAll(new HashSet<>(branch)));
    common.removeIf(factor -> !Effects.isMovable(factor));
    if (common.isEmpty()) {
      return predicate;
    }
    List<Expr> rests =
        branches.stream()
            .map(
                branch ->
                    Exprs.and(branch.stream().filter(part -> !common.contains(part)).toList()))
            .toList();
    List<Expr> factors = new ArrayList<>(common);
    if (!rests.contains(Literal.TRUE)) {
      factors.add(or(rests));
    }
    return Exprs.and(factors);
  }

  /** A test of only these columns that is true wherever the predicate is, and that cannot fail. */
  static Expr impliedOn(Expr predicate, Set<Symbol> columns) {
    List<Expr> conjuncts = Exprs.conjuncts(predicate);
    if (conjuncts.size() != 1) {
      return Exprs.and(
          conjuncts.stream()
              .flatMap(part -> Exprs.conjuncts(impliedOn(part, columns)).stream())
              .toList());
    }
    List<Expr> disjuncts = disjuncts(predicate);
    if (disjuncts.size() > 1) {
      List<Expr> parts =
          disjuncts.stream().map(part -> impliedOn(part, columns)).distinct().toList();
      return parts.contains(Literal.TRUE) ? Literal.TRUE : or(parts);
    }
    return isPlainTest(predicate) && columns.containsAll(Exprs.symbols(predicate))
        ? predicate
        : Literal.TRUE;
  }

  /**
   * Whether it only compares columns and constants of scalar types, and so is cheap and cannot
   * fail.
   */
  static boolean isPlainTest(Expr expr) {
    if (!(expr instanceof Call call)) {
      return expr.type().fields().isEmpty();
    }
    if (isWideningCast(call)) {
      return isPlainTest(call.arguments().get(0));
    }
    return (COMPARISONS.contains(call.function()) || TESTS.contains(call.function()))
        && call.arguments().stream().allMatch(Predicates::isPlainTest);
  }

  /** Whether it is a cast that keeps every value, and their order. */
  static boolean isWideningCast(Expr expr) {
    List<Expr> operand = arguments(expr, Operators.CAST);
    return !operand.isEmpty() && Folding.widens(operand.get(0).type(), expr.type());
  }

  /** The columns that cannot be NULL in a row for which the predicate is true. */
  static Set<Symbol> rejectedNulls(Expr predicate) {
    List<Expr> conjuncts = Exprs.conjuncts(predicate);
    List<Expr> disjuncts = disjuncts(predicate);
    Set<Symbol> rejected = new HashSet<>();
    if (conjuncts.size() != 1) {
      conjuncts.forEach(part -> rejected.addAll(rejectedNulls(part)));
    } else if (disjuncts.size() > 1) {
      rejected.addAll(rejectedNulls(disjuncts.get(0)));
      disjuncts.stream().skip(1).forEach(part -> rejected.retainAll(rejectedNulls(part)));
    } else {
      rejected.addAll(nullSources(predicate));
      for (Expr negated : arguments(predicate, Operators.NOT)) {
        arguments(negated, Operators.IS_NULL)
            .forEach(tested -> rejected.addAll(nullSources(tested)));
      }
    }
    return rejected;
  }

  /** The columns that make the expression NULL when they are. */
  static Set<Symbol> nullSources(Expr expr) {
    Set<Symbol> sources = new HashSet<>();
    if (expr instanceof Symbol symbol) {
      sources.add(symbol);
    } else if (expr instanceof Call call) {
      if (call.function().equals(Operators.IN) || isWideningCast(call) || isNumericCast(call)) {
        sources.addAll(nullSources(call.arguments().get(0)));
      } else if (COMPARISONS.contains(call.function()) || NULL_ON_NULL.contains(call.function())) {
        call.arguments().forEach(argument -> sources.addAll(nullSources(argument)));
      }
    }
    return sources;
  }

  private static boolean isNumericCast(Call call) {
    return call.function().equals(Operators.CAST) && call.type().isNumeric();
  }

  /** The comparison that holds when the operands change places. */
  static String mirrored(String comparison) {
    return switch (comparison) {
      case Operators.LESS -> Operators.GREATER;
      case Operators.LESS_OR_EQUAL -> Operators.GREATER_OR_EQUAL;
      case Operators.GREATER -> Operators.LESS;
      case Operators.GREATER_OR_EQUAL -> Operators.LESS_OR_EQUAL;
      default -> comparison;
    };
  }
}
