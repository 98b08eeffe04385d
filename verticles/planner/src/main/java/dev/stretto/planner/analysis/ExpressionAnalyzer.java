package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.ArithmeticBinaryExpression;
import com.facebook.presto.sql.tree.ArithmeticUnaryExpression;
import com.facebook.presto.sql.tree.ArrayConstructor;
import com.facebook.presto.sql.tree.AstVisitor;
import com.facebook.presto.sql.tree.AtTimeZone;
import com.facebook.presto.sql.tree.Cast;
import com.facebook.presto.sql.tree.ComparisonExpression;
import com.facebook.presto.sql.tree.CurrentTime;
import com.facebook.presto.sql.tree.CurrentUser;
import com.facebook.presto.sql.tree.DereferenceExpression;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Extract;
import com.facebook.presto.sql.tree.FunctionCall;
import com.facebook.presto.sql.tree.GroupingOperation;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.IsNotNullPredicate;
import com.facebook.presto.sql.tree.IsNullPredicate;
import com.facebook.presto.sql.tree.LambdaExpression;
import com.facebook.presto.sql.tree.LikePredicate;
import com.facebook.presto.sql.tree.LogicalBinaryExpression;
import com.facebook.presto.sql.tree.LongLiteral;
import com.facebook.presto.sql.tree.NotExpression;
import com.facebook.presto.sql.tree.Parameter;
import com.facebook.presto.sql.tree.QualifiedName;
import com.facebook.presto.sql.tree.Row;
import com.facebook.presto.sql.tree.SubscriptExpression;
import com.facebook.presto.sql.tree.TryExpression;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Resolves and types the expressions of one clause. */
final class ExpressionAnalyzer extends AstVisitor<Expr, Void> {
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
    return analysis.nested(node, () -> process(node, null));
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

  private Call operator(String operator, String spelling, List<Expression> operands) {
    Call call = Typing.operator(operator, spelling, analyze(operands).toArray(Expr[]::new));
    analysis.parameters().observe(operands, call.arguments());
    return call;
  }

  static String comparison(ComparisonExpression.Operator operator) {
    return switch (operator) {
      case EQUAL -> Operators.EQUAL;
      case NOT_EQUAL -> Operators.NOT_EQUAL;
      case LESS_THAN -> Operators.LESS;
      case LESS_THAN_OR_EQUAL -> Operators.LESS_OR_EQUAL;
      case GREATER_THAN -> Operators.GREATER;
      case GREATER_THAN_OR_EQUAL -> Operators.GREATER_OR_EQUAL;
      case IS_DISTINCT_FROM -> Operators.DISTINCT_FROM;
    };
  }

  @Override
  protected Expr visitExpression(Expression node, Void unused) {
    return new Conditionals(this)
        .of(node)
        .or(() -> new SubqueryExpressions(this).of(node))
        .orElseThrow(
            () ->
                node instanceof LambdaExpression
                    ? Errors.invalid(
                        node, "Lambda expression should always be used inside a function")
                    : Errors.notSupported(node, "This kind of expression is not supported"));
  }

  @Override
  protected Expr visitLiteral(com.facebook.presto.sql.tree.Literal node, Void unused) {
    return Literals.of(node);
  }

  @Override
  protected Expr visitParameter(Parameter node, Void unused) {
    return analysis.parameters().value(node);
  }

  @Override
  protected Expr visitCurrentTime(CurrentTime node, Void unused) {
    return TemporalLiterals.current(node, analysis.session());
  }

  @Override
  protected Expr visitCurrentUser(CurrentUser node, Void unused) {
    return Forms.varchar(analysis.session().user());
  }

  @Override
  protected Expr visitIdentifier(Identifier node, Void unused) {
    return scope
        .column(List.of(node.getValueLowerCase()), node)
        .orElseThrow(
            () ->
                Errors.invalid(
                    node, "Column '" + node.getValueLowerCase() + "' cannot be resolved"))
        .symbol();
  }

  @Override
  protected Expr visitDereferenceExpression(DereferenceExpression node, Void unused) {
    QualifiedName name = DereferenceExpression.getQualifiedName(node);
    if (name != null) {
      List<String> parts = name.getParts();
      Optional<Field> column = scope.column(parts, node);
      if (column.isPresent()) {
        return column.get().symbol();
      }
      if (IntStream.range(1, parts.size())
          .allMatch(end -> scope.column(parts.subList(0, end), node).isEmpty())) {
        throw Errors.invalid(node, "Column '" + name + "' cannot be resolved");
      }
    }
    Expr row = analyze(node.getBase());
    if (!row.type().is(Kind.ROW)) {
      throw Errors.invalid(node, "Expression " + node.getBase() + " is not of type ROW");
    }
    List<Type.Field> fields = row.type().fields();
    return Forms.field(
        row,
        IntStream.range(0, fields.size())
            .filter(i -> node.getField().getValue().equalsIgnoreCase(fields.get(i).name()))
            .findFirst()
            .orElseThrow(() -> Errors.invalid(node, "'" + node + "' cannot be resolved")));
  }

  @Override
  protected Expr visitLogicalBinaryExpression(LogicalBinaryExpression node, Void unused) {
    List<Expr> terms =
        operands(node, node.getOperator()).stream()
            .map(term -> condition(term, "Logical expression term"))
            .toList();
    return new Call(
        node.getOperator() == LogicalBinaryExpression.Operator.AND ? Operators.AND : Operators.OR,
        terms,
        Type.BOOLEAN);
  }

  @Override
  protected Expr visitNotExpression(NotExpression node, Void unused) {
    return Forms.not(condition(node.getValue(), "Value of logical NOT expression"));
  }

  @Override
  protected Expr visitComparisonExpression(ComparisonExpression node, Void unused) {
    return operator(
        comparison(node.getOperator()),
        node.getOperator().getValue(),
        List.of(node.getLeft(), node.getRight()));
  }

  @Override
  protected Expr visitIsNullPredicate(IsNullPredicate node, Void unused) {
    return Forms.isNull(analyze(node.getValue()));
  }

  @Override
  protected Expr visitIsNotNullPredicate(IsNotNullPredicate node, Void unused) {
    return Forms.not(Forms.isNull(analyze(node.getValue())));
  }

  @Override
  protected Expr visitLikePredicate(LikePredicate node, Void unused) {
    return operator(
        Operators.LIKE,
        "LIKE",
        Subplans.concat(
            List.of(node.getValue(), node.getPattern()), node.getEscape().stream().toList()));
  }

  @Override
  protected Expr visitArithmeticBinary(ArithmeticBinaryExpression node, Void unused) {
    String operator =
        switch (node.getOperator()) {
          case ADD -> Operators.ADD;
          case SUBTRACT -> Operators.SUBTRACT;
          case MULTIPLY -> Operators.MULTIPLY;
          case DIVIDE -> Operators.DIVIDE;
          case MODULUS -> Operators.MODULUS;
        };
    return operator(
        operator, node.getOperator().getValue(), List.of(node.getLeft(), node.getRight()));
  }

  @Override
  protected Expr visitArithmeticUnary(ArithmeticUnaryExpression node, Void unused) {
    Expr value = analyze(node.getValue());
    if (node.getSign() == ArithmeticUnaryExpression.Sign.MINUS) {
      return Literals.negated(value).orElseGet(() -> Typing.operator(Operators.NEGATE, "-", value));
    }
    if (!value.type().isNumeric()) {
      throw Errors.invalid(node, "Unary '+' operator cannot be applied to " + value.type());
    }
    return value;
  }

  @Override
  protected Expr visitAtTimeZone(AtTimeZone node, Void unused) {
    Expr value = analyze(node.getValue());
    if (value.type().is(Type.Kind.DATE)) {
      throw Errors.invalid(
          node.getValue(),
          "Type of value must be a time or timestamp with or without time zone (actual date)");
    }
    Call moved =
        Typing.operator(Operators.AT_TIME_ZONE, "AT TIME ZONE", value, analyze(node.getTimeZone()));
    analysis.parameters().observe(List.of(node.getValue(), node.getTimeZone()), moved.arguments());
    return moved;
  }

  @Override
  protected Expr visitExtract(Extract node, Void unused) {
    return operator(
        node.getField().name().toLowerCase(Locale.ROOT),
        "EXTRACT " + node.getField(),
        List.of(node.getExpression()));
  }

  @Override
  protected Expr visitCast(Cast node, Void unused) {
    Expr cast =
        Typing.cast(
            analyze(node.getExpression()), TypeNames.parse(node.getType(), node), node.isSafe());
    analysis.parameters().observe(List.of(node.getExpression()), List.of(cast));
    return cast;
  }

  @Override
  protected Expr visitTryExpression(TryExpression node, Void unused) {
    Expr value = analyze(node.getInnerExpression());
    return new Call(Operators.TRY, List.of(value), value.type());
  }

  @Override
  protected Expr visitArrayConstructor(ArrayConstructor node, Void unused) {
    List<Expr> elements =
        Typing.unify(node, "All ARRAY elements must be the same type", analyze(node.getValues()));
    return new Call(
        Operators.ARRAY,
        elements,
        Type.array(elements.isEmpty() ? Type.UNKNOWN : elements.get(0).type()));
  }

  @Override
  protected Expr visitRow(Row node, Void unused) {
    List<Expr> items = analyze(node.getItems());
    return new Call(
        Operators.ROW,
        items,
        Type.row(items.stream().map(item -> new Type.Field(null, item.type())).toList()));
  }

  @Override
  protected Expr visitSubscriptExpression(SubscriptExpression node, Void unused) {
    Expr base = analyze(node.getBase());
    if (!base.type().is(Kind.ROW)) {
      return Typing.operator(Operators.SUBSCRIPT, "[]", base, analyze(node.getIndex()));
    }
    int size = base.type().fields().size();
    if (!(node.getIndex() instanceof LongLiteral index)
        || index.getValue() < 1
        || index.getValue() > size) {
      throw Errors.invalid(
          node.getIndex(),
          "Subscript expression on ROW requires a constant index from 1 to " + size);
    }
    return Forms.field(base, (int) index.getValue() - 1);
  }

  @Override
  protected Expr visitFunctionCall(FunctionCall node, Void unused) {
    return new FunctionCalls(this, node).analyze();
  }

  @Override
  protected Expr visitGroupingOperation(GroupingOperation node, Void unused) {
    clause.requireAggregates(node);
    List<Expr> keys = inAggregate().analyze(node.getGroupingColumns());
    if (keys.size() >= Long.SIZE) {
      throw Errors.invalid(node, "GROUPING supports up to 63 column arguments");
    }
    Type type = keys.size() < Integer.SIZE ? Type.INTEGER : Type.BIGINT;
    return remember(
        keys, () -> analysis.defer("grouping", type, new Deferred.Grouping(node, keys)));
  }
}
