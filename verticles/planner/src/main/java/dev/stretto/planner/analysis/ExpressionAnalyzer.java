package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.LambdaExpression;
import com.facebook.presto.sql.tree.LogicalBinaryExpression;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Analyzes the expressions of one clause: what they can see, and what they share. */
final class ExpressionAnalyzer {
  /** Forms that repeat an operand double its size each time they nest. */
  private static final int LARGEST_REPEATED = 20_000;

  private final Analysis analysis;
  private final Scope scope;
  private final Scope source;
  private final Clause clause;
  private final int lambdaDepth;
  private final Map<Object, Expr> seen;

  ExpressionAnalyzer(Analysis analysis, Scope scope, Clause clause) {
    this(analysis, scope, scope, clause, 0, new HashMap<>());
  }

  private ExpressionAnalyzer(
      Analysis analysis,
      Scope scope,
      Scope source,
      Clause clause,
      int lambdaDepth,
      Map<Object, Expr> seen) {
    this.analysis = analysis;
    this.scope = scope;
    this.source = source;
    this.clause = clause;
    this.lambdaDepth = lambdaDepth;
    this.seen = seen;
  }

  /** For another clause of the same SELECT. */
  ExpressionAnalyzer in(Clause other) {
    return in(other, scope);
  }

  ExpressionAnalyzer in(Clause other, Scope otherScope) {
    return new ExpressionAnalyzer(analysis, otherScope, source, other, lambdaDepth, seen);
  }

  /** An aggregate's arguments never see the select list's aliases. */
  ExpressionAnalyzer inAggregate() {
    return in(Clause.AGGREGATE, source);
  }

  Lambda lambda(LambdaExpression node, List<Type> types) {
    List<Field> parameters = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      String name = node.getArguments().get(i).getName().getValueLowerCase();
      parameters.add(Field.of(name, analysis.lambdaParameter(name, lambdaDepth, types.get(i))));
    }
    Expr body =
        new ExpressionAnalyzer(
                analysis, scope.with(parameters), source, Clause.LAMBDA, lambdaDepth + 1, seen)
            .analyze(node.getBody());
    return new Lambda(parameters.stream().map(Field::symbol).toList(), body);
  }

  Analysis analysis() {
    return analysis;
  }

  Scope scope() {
    return scope;
  }

  Clause clause() {
    return clause;
  }

  /** Gives parts of one SELECT that have the same key the same value. */
  Expr remember(Object key, Supplier<Expr> value) {
    Expr known = seen.get(key);
    if (known == null) {
      known = value.get();
      seen.put(key, known);
    }
    return known;
  }

  Expr analyze(Expression node) {
    return analysis.nested(node, () -> new ExpressionSyntax(this).process(node, null));
  }

  List<Expr> analyze(List<Expression> nodes) {
    return nodes.stream().map(this::analyze).toList();
  }

  Expr condition(Expression node, String title) {
    Expr value = analyze(node);
    if (!Coercions.canCoerce(value.type(), Type.BOOLEAN)) {
      throw Errors.invalid(
          node, title + " must evaluate to a boolean: actual type " + value.type());
    }
    return Typing.coerce(value, Type.BOOLEAN);
  }

  /** An expression with the same value that may be written out several times. */
  Expr reusable(Expr value) {
    if (size(value) > LARGEST_REPEATED) {
      throw new StrettoException(
          ErrorCode.QUERY_TEXT_TOO_LARGE,
          "An operand of BETWEEN, NULLIF or CASE has more than " + LARGEST_REPEATED + " parts");
    }
    if (FunctionTable.isDeterministic(value)) {
      return value;
    }
    if (!clause.hasRows()) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED,
          "A non-deterministic operand of BETWEEN, NULLIF or CASE is not supported in a lambda");
    }
    return analysis.defer("once", value.type(), new Deferred.Once(value));
  }

  private static int size(Expr expr) {
    if (expr instanceof Call call) {
      return 1 + call.arguments().stream().mapToInt(ExpressionAnalyzer::size).sum();
    }
    return expr instanceof Lambda lambda ? size(lambda.body()) : 1;
  }

  /** The operands of a chain of one logical operator, found without recursion. */
  static List<Expression> operands(Expression chain, LogicalBinaryExpression.Operator operator) {
    List<Expression> operands = new ArrayList<>();
    Deque<Expression> unseen = new ArrayDeque<>(List.of(chain));
    while (!unseen.isEmpty()) {
      Expression next = unseen.pop();
      if (next instanceof LogicalBinaryExpression logical && logical.getOperator() == operator) {
        unseen.push(logical.getRight());
        unseen.push(logical.getLeft());
      } else {
        operands.add(next);
      }
    }
    return operands;
  }
}
