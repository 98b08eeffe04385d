package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.DereferenceExpression;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.FunctionCall;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.LambdaExpression;
import com.facebook.presto.sql.tree.OrderBy;
import com.facebook.presto.sql.tree.SortItem;
import dev.stretto.engine.function.Argument;
import dev.stretto.engine.function.Declaration;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.MissingFunctions;
import dev.stretto.engine.function.Resolved;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Forms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Analyzes one call of a scalar, aggregate or window function. */
final class FunctionCalls {
  /** On any other function Presto accepts IGNORE NULLS and does nothing with it. */
  private static final Set<String> CAN_SKIP_NULLS =
      Set.of("first_value", "last_value", "nth_value", "lag", "lead");

  private final ExpressionAnalyzer analyzer;
  private final FunctionCall node;
  private final String name;

  FunctionCalls(ExpressionAnalyzer analyzer, FunctionCall node) {
    this.analyzer = analyzer;
    this.node = node;
    this.name = nameOf(node);
  }

  private static String nameOf(FunctionCall call) {
    String written = call.getName().toString();
    return written.startsWith("presto.default.") ? call.getName().getSuffix() : written;
  }

  static boolean isAggregation(FunctionCall call) {
    return call.getWindow().isEmpty()
        && FunctionTable.kindOf(nameOf(call)).equals(Optional.of(Declaration.Kind.AGGREGATE));
  }

  Expr analyze() {

    Declaration.Kind kind =
        FunctionTable.kindOf(name)
            .filter(any -> !name.startsWith("$"))
            .orElseThrow(
                () ->
                    MissingFunctions.includes(name)
                        ? Errors.notSupported(node, "Function " + name + " is not supported")
                        : Errors.invalid(node, "Function " + name + " not registered"));
    if (node.getWindow().isPresent()) {
      if (kind == Declaration.Kind.SCALAR) {
        throw Errors.invalid(node, "Not a window function: " + name);
      }
      return window(node.getWindow().get());
    }
    if (kind == Declaration.Kind.WINDOW) {
      throw Errors.invalid(node, "Window function " + name + " requires an OVER clause");
    }
    if (kind == Declaration.Kind.AGGREGATE) {
      return aggregate();
    }
    // Presto ignores DISTINCT here.
    if (node.getFilter().isPresent() || node.getOrderBy().isPresent()) {
      throw Errors.invalid(node, "FILTER and ORDER BY are only valid for aggregation functions");
    }
    return call(analyzer);
  }

  private Expr aggregate() {
    analyzer.clause().requireAggregates(node);
    ExpressionAnalyzer inside = analyzer.inAggregate();
    Call call = call(inside);
    Expr filter =
        node.getFilter().map(written -> inside.condition(written, "Filter")).orElse(Literal.TRUE);
    List<Deferred.Ordering> order = orderings(node.getOrderBy(), inside);
    List<Expr> arguments =
        call.arguments().stream().map(argument -> guarded(argument, filter)).toList();
    if (node.isDistinct()) {
      node.getOrderBy().ifPresent(this::requireWrittenAsArguments);
      order =
          order.stream().map(key -> key.by(arguments.get(positionOf(key.value(), call)))).toList();
    }
    Deferred part = new Deferred.Aggregation(name, arguments, node.isDistinct(), filter, order);
    return analyzer.remember(part, () -> analyzer.analysis().defer(name, call.type(), part));
  }

  /** An argument must not fail on a row that the filter rejects. */
  private static Expr guarded(Expr argument, Expr filter) {
    return filter.equals(Literal.TRUE)
            || argument instanceof Lambda
            || !FunctionTable.mayFail(argument)
        ? argument
        : Forms.when(filter, argument, Forms.nullOf(argument.type()));
  }

  private int positionOf(Expr key, Call call) {
    return IntStream.range(0, call.arguments().size())
        .filter(
            i -> call.arguments().get(i).equals(Exprs.cast(key, call.arguments().get(i).type())))
        .findFirst()
        .orElseThrow(this::orderedByOthers);
  }

  /** Only a column may be spelled one way as an argument and another as a sort key. */
  private void requireWrittenAsArguments(OrderBy orderBy) {
    for (SortItem item : orderBy.getSortItems()) {
      Expression key = item.getSortKey();
      if (!(key instanceof Identifier
          || key instanceof DereferenceExpression
          || node.getArguments().contains(key))) {
        throw orderedByOthers();
      }
    }
  }

  private StrettoException orderedByOthers() {
    return Errors.invalid(
        node,
        "For aggregate function with DISTINCT, ORDER BY expressions must appear in arguments");
  }

  private Expr window(com.facebook.presto.sql.tree.Window window) {
    analyzer.clause().requireWindows(node);
    if (node.isDistinct() || node.getFilter().isPresent() || node.getOrderBy().isPresent()) {
      throw Errors.invalid(
          node, "DISTINCT, FILTER and ORDER BY are not supported in a window function's arguments");
    }
    ExpressionAnalyzer inside = analyzer.in(analyzer.clause().insideWindow());
    Call call = call(inside);
    List<Deferred.Ordering> order = orderings(window.getOrderBy(), inside);
    WindowCall.Frame frame =
        window
            .getFrame()
            .map(written -> new WindowFrames(inside, written, order).frame())
            .orElse(WindowCall.Frame.DEFAULT);
    Deferred part =
        new Deferred.Windowed(
            name,
            call.arguments(),
            node.isIgnoreNulls() && CAN_SKIP_NULLS.contains(name),
            inside.analyze(window.getPartitionBy()),
            order,
            frame);
    return analyzer.remember(part, () -> analyzer.analysis().defer(name, call.type(), part));
  }

  private static List<Deferred.Ordering> orderings(
      Optional<OrderBy> orderBy, ExpressionAnalyzer inside) {
    return orderBy.map(OrderBy::getSortItems).orElse(List.of()).stream()
        .map(item -> Deferred.Ordering.of(item, inside.analyze(item.getSortKey())))
        .toList();
  }

  private record Typed(int position, List<Type> parameters) {}

  /** A lambda is typed once for each list of parameter types that an overload offers it. */
  private Call call(ExpressionAnalyzer inside) {
    List<Expression> written = node.getArguments();
    Map<Typed, Lambda> typed = new HashMap<>();
    Function<Typed, Lambda> lambdas =
        key ->
            typed.computeIfAbsent(
                key,
                same ->
                    inside.lambda(
                        (LambdaExpression) written.get(key.position()), key.parameters()));
    List<Expr> values = new ArrayList<>();
    List<Argument> arguments = new ArrayList<>();
    for (Expression argument : written) {
      int position = values.size();
      if (argument instanceof LambdaExpression lambda) {
        values.add(Literal.TRUE);
        arguments.add(
            new Argument.Lambda(
                lambda.getArguments().size(),
                types -> lambdas.apply(new Typed(position, types)).type()));
      } else {
        values.add(inside.analyze(argument));
        arguments.add(new Argument.Value(values.get(position).type()));
      }
    }
    Resolved resolved =
        Typing.resolving(() -> FunctionTable.resolve(name, arguments), UnaryOperator.identity());
    resolved
        .lambdaParameters()
        .forEach(
            (position, types) -> values.set(position, lambdas.apply(new Typed(position, types))));
    List<Expr> coerced = Typing.coerce(values, resolved);
    analyzer.analysis().parameters().observe(written, coerced);
    return new Call(name, coerced, resolved.result());
  }
}
