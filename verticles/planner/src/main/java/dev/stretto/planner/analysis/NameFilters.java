package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.ComparisonExpression;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.LikePredicate;
import com.facebook.presto.sql.tree.LogicalBinaryExpression;
import com.facebook.presto.sql.tree.Parameter;
import com.facebook.presto.sql.tree.StringLiteral;
import dev.stretto.model.plan.Expr.Literal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the conditions of a WHERE clause that pick catalogs, schemas or tables by name, so that a
 * question about one table need not open every other.
 */
public final class NameFilters {
  private NameFilters() {}

  static Map<String, Predicate<String>> of(Optional<Expression> where, Analysis analysis) {
    Map<String, Predicate<String>> tests = new HashMap<>();
    for (Expression conjunct : where.map(NameFilters::conjuncts).orElse(List.of())) {
      if (conjunct instanceof ComparisonExpression equal
          && equal.getOperator() == ComparisonExpression.Operator.EQUAL) {
        text(equal.getRight(), analysis)
            .ifPresent(value -> add(tests, equal.getLeft(), value::equals));
      } else if (conjunct instanceof LikePredicate like) {
        Optional<String> escape = like.getEscape().flatMap(written -> text(written, analysis));
        if (escape.isPresent() == like.getEscape().isPresent()) {
          text(like.getPattern(), analysis)
              .ifPresent(pattern -> add(tests, like.getValue(), like(pattern, escape)));
        }
      }
    }
    return tests;
  }

  /** Tests a name against a LIKE pattern, in time bounded by the product of their lengths. */
  public static Predicate<String> like(String pattern, Optional<String> escape) {
    int escapes =
        escape.filter(text -> !text.isEmpty()).map(text -> text.codePointAt(0)).orElse(-1);
    int[] wanted = pattern.codePoints().toArray();
    return name -> {
      int[] letters = name.codePoints().toArray();
      java.util.BitSet matched = new java.util.BitSet();
      matched.set(0);
      for (int i = 0; i < wanted.length && !matched.isEmpty(); i++) {
        boolean escaped = wanted[i] == escapes && i + 1 < wanted.length;
        int next = wanted[escaped ? ++i : i];
        if (!escaped && next == '%') {
          matched.set(matched.nextSetBit(0), letters.length + 1);
          continue;
        }
        for (int end = letters.length; end >= 0; end--) {
          matched.set(
              end,
              end > 0
                  && matched.get(end - 1)
                  && (letters[end - 1] == next || (!escaped && next == '_')));
        }
      }
      return matched.get(letters.length);
    };
  }

  private static List<Expression> conjuncts(Expression condition) {
    return ExpressionAnalyzer.operands(condition, LogicalBinaryExpression.Operator.AND);
  }

  private static void add(
      Map<String, Predicate<String>> tests, Expression column, Predicate<String> test) {
    if (column instanceof Identifier name) {
      tests.merge(name.getValueLowerCase(), test, Predicate::and);
    }
  }

  private static Optional<String> text(Expression value, Analysis analysis) {
    return (value instanceof StringLiteral || value instanceof Parameter)
            && analysis.constant(value) instanceof Literal literal
        ? Optional.ofNullable(literal.text())
        : Optional.empty();
  }
}
