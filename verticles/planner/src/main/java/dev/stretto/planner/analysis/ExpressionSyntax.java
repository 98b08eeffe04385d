package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.ArithmeticBinaryExpression;
import com.facebook.presto.sql.tree.ArithmeticUnaryExpression;
import com.facebook.presto.sql.tree.ArrayConstructor;
import com.facebook.presto.sql.tree.AstVisitor;
import com.facebook.presto.sql.tree.AtTimeZone;
import com.facebook.presto.sql.tree.BetweenPredicate;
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
import dev.stretto.engine.function.core.Negations;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subplans;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives each form of expression its meaning, or hands it to the class that does. */
final class ExpressionSyntax extends AstVisitor<Expr, Void> {
  private final ExpressionAnalyzer analyzer;
  private final Analysis analysis;
  private final Scope scope;

  ExpressionSyntax(ExpressionAnalyzer analyzer) {
    this.analyzer = analyzer;
    this.analysis = analyzer.analysis();
    this.scope = analyzer.scope();
  }

  private Call operator(String operator, String spelling, List<Expression> operands) {
    Call call =
        Typing.operator(operator, spelling, analyzer.analyze(operands).toArray(Expr[]::new));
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
    return new Conditionals(analyzer)
        .of(node)
        .or(() -> new SubqueryExpressions(analyzer).of(node))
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
    Expr row = analyzer.analyze(node.getBase());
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
        ExpressionAnalyzer.operands(node, node.getOperator()).stream()
            .map(term -> analyzer.condition(term, "Logical expression term"))
            .toList();
    return new Call(
        node.getOperator() == LogicalBinaryExpression.Operator.AND ? Operators.AND : Operators.OR,
        terms,
        Type.BOOLEAN);
  }

  @Override
  protected Expr visitNotExpression(NotExpression node, Void unused) {
    Expr value = analyzer.condition(node.getValue(), "Value of logical NOT expression");
    return node.getValue() instanceof BetweenPredicate ? Forms.not(value) : Negations.of(value);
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
    return Forms.isNull(analyzer.analyze(node.getValue()));
  }

  @Override
  protected Expr visitIsNotNullPredicate(IsNotNullPredicate node, Void unused) {
    return Forms.not(Forms.isNull(analyzer.analyze(node.getValue())));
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
    Expr value = analyzer.analyze(node.getValue());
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
    Expr value = analyzer.analyze(node.getValue());
    if (value.type().is(Type.Kind.DATE)) {
      throw Errors.invalid(
          node.getValue(),
          "Type of value must be a time or timestamp with or without time zone (actual date)");
    }
    Call moved =
        Typing.operator(
            Operators.AT_TIME_ZONE, "AT TIME ZONE", value, analyzer.analyze(node.getTimeZone()));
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
            analyzer.analyze(node.getExpression()),
            TypeNames.parse(node.getType(), node),
            node.isSafe());
    analysis.parameters().observe(List.of(node.getExpression()), List.of(cast));
    return cast;
  }

  @Override
  protected Expr visitTryExpression(TryExpression node, Void unused) {
    Expr value = analyzer.analyze(node.getInnerExpression());
    return new Call(Operators.TRY, List.of(value), value.type());
  }

  @Override
  protected Expr visitArrayConstructor(ArrayConstructor node, Void unused) {
    List<Expr> elements =
        Typing.unify(
            node, "All ARRAY elements must be the same type", analyzer.analyze(node.getValues()));
    return new Call(
        Operators.ARRAY,
        elements,
        Type.array(elements.isEmpty() ? Type.UNKNOWN : elements.get(0).type()));
  }

  @Override
  protected Expr visitRow(Row node, Void unused) {
    List<Expr> items = analyzer.analyze(node.getItems());
    return new Call(
        Operators.ROW,
        items,
        Type.row(items.stream().map(item -> new Type.Field(null, item.type())).toList()));
  }

  @Override
  protected Expr visitSubscriptExpression(SubscriptExpression node, Void unused) {
    Expr base = analyzer.analyze(node.getBase());
    if (!base.type().is(Kind.ROW)) {
      return Typing.operator(Operators.SUBSCRIPT, "[]", base, analyzer.analyze(node.getIndex()));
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
    return new FunctionCalls(analyzer, node).analyze();
  }

  @Override
  protected Expr visitGroupingOperation(GroupingOperation node, Void unused) {
    analyzer.clause().requireAggregates(node);
    List<Expr> keys = analyzer.inAggregate().analyze(node.getGroupingColumns());
    if (keys.size() >= Long.SIZE) {
      throw Errors.invalid(node, "GROUPING supports up to 63 column arguments");
    }
    Type type = keys.size() < Integer.SIZE ? Type.INTEGER : Type.BIGINT;
    return analyzer.remember(
        keys, () -> analysis.defer("grouping", type, new Deferred.Grouping(node, keys)));
  }
}
