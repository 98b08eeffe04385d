package dev.stretto.engine.function;

import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints the expressions of one statement. Whatever it returns is safe beside any operator, and has
 * the DuckDB type that {@link SqlText#type} gives.
 */
public final class ExprPrinter {
  /** DuckDB's time to bind a lambda doubles with each one around it. */
  private static final int MAX_LAMBDA_DEPTH = 18;

  private final Environment environment;

  /** SQL that stands in for lambda parameters and embedded operands. */
  private final Map<String, String> replacements = new HashMap<>();

  private final Map<Symbol, String> inputColumns = new LinkedHashMap<>();
  private int ids;

  public ExprPrinter(Environment environment) {
    this.environment = environment;
  }

  public String print(Expr expr) {
    if (expr instanceof Symbol symbol) {
      String replacement = replacements.get(symbol.name());
      return replacement != null ? replacement : SqlText.identifier(symbol.name());
    }
    String sql = Constants.of(expr).map(SqlText::literal).orElseGet(() -> call((Call) expr));
    return expr instanceof Call call
            && !call.type().is(Type.Kind.BOOLEAN)
            && call.arguments().stream().anyMatch(ExprPrinter::isZonedConstant)
        ? inPlace(sql, call, nextId())
        : sql;
  }

  /** DuckDB would reuse an expression of the same instant in another zone. */
  private static boolean isZonedConstant(Expr argument) {
    return (argument.type().is(Type.Kind.TIMESTAMP_WITH_TIME_ZONE)
            || argument.type().is(Type.Kind.TIME_WITH_TIME_ZONE))
        && Exprs.symbols(argument).isEmpty();
  }

  /** Prints a predicate whose NULL means the same as false. */
  public String condition(Expr predicate) {
    return new Predicates(this).condition(predicate);
  }

  /**
   * Prints an aggregate or window function.
   *
   * @param decorator prints each DuckDB call in it, given its name and its arguments
   */
  public String aggregate(
      String function, List<Expr> arguments, Type type, BinaryOperator<String> decorator) {
    Resolved resolved = FunctionTable.resolveFor(function, arguments);
    return Templates.decorate(
        invoke(
            resolved.declaration(),
            FunctionTable.coerce(resolved, arguments),
            type,
            Invocation.Mode.AGGREGATE),
        decorator);
  }

  /** Refuses printed SQL that DuckDB would take too long to bind, which nothing can interrupt. */
  public static String requireBindable(String sql) {
    if (sql.contains("lambda ") && Templates.lambdaDepth(sql) > MAX_LAMBDA_DEPTH) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED,
          "Lambdas, TRY and functions of arrays and maps are nested too deeply");
    }
    return sql;
  }

  private String call(Call call) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case Operators.AND, Operators.OR -> new Predicates(this).connective(call);
      case Operators.IN ->
          new Predicates(this).in(arguments.get(0), arguments.subList(1, arguments.size()));
      case Operators.COALESCE -> coalesce(arguments);
      case Operators.ARRAY -> SqlText.cast(join(arguments, "[", ", ", "]"), call.type());
      case Operators.CASE ->
          hasFailingConstantTest(call)
              ? let("0", unused -> conditional(arguments))
              : conditional(arguments);
      case Operators.CAST -> cast(arguments.get(0), call.type(), Invocation.Mode.SCALAR);
      case Operators.TRY_CAST -> tryCast(arguments.get(0), call.type());
      case Operators.TRY -> attempt(arguments.get(0));
      case Operators.ROW -> row(arguments);
      case Operators.FIELD -> field(arguments.get(0), arguments.get(1));
      case Operators.FAIL -> fail(arguments.get(0), arguments.get(1), call.type());
      default -> {
        Resolved resolved = FunctionTable.resolveFor(call.function(), arguments);
        yield invoke(
            resolved.declaration(),
            FunctionTable.coerce(resolved, arguments),
            call.type(),
            Invocation.Mode.SCALAR);
      }
    };
  }

  private String invoke(
      Declaration declaration, List<Expr> arguments, Type type, Invocation.Mode mode) {
    String sql = new Invocation(this, arguments, type, mode).run(declaration.body());
    return declaration.isExact() ? sql : SqlText.cast(sql, type);
  }

  private String join(List<Expr> items, String open, String separator, String close) {
    return items.stream().map(this::print).collect(Collectors.joining(separator, open, close));
  }

  private String coalesce(List<Expr> values) {
    return IntStream.range(0, values.size())
        .mapToObj(
            i ->
                i > 0 && FunctionTable.mayFail(values.get(i))
                    ? inPlace(print(values.get(i)), values.get(i), nextId())
                    : print(values.get(i)))
        .collect(Collectors.joining(", ", "coalesce(", ")"));
  }

  /**
   * Keeps SQL that may fail from being evaluated anywhere else. DuckDB computes a repeated
   * subexpression ahead of its uses, even from inside TRY or COALESCE, but not from inside CASE.
   *
   * @param source what the SQL was printed from
   * @param variant makes this CASE unlike others, so that it is no repeat itself
   */
  String inPlace(String sql, Expr source, int variant) {
    return Exprs.symbols(source).stream()
        .findFirst()
        .map(
            column ->
                "(CASE WHEN CAST(%s IS NULL AS INTEGER) <= %d THEN %s END)"
                    .formatted(print(column), variant + 1, sql))
        .orElse(sql);
  }

  /** Takes the columns that aggregates printed so far expect their input to have. */
  public Map<Symbol, String> takeInputColumns() {
    Map<Symbol, String> taken = new LinkedHashMap<>(inputColumns);
    inputColumns.clear();
    return taken;
  }

  String inputColumn(String sql, Type type) {
    Symbol column =
        inputColumns.entrySet().stream()
            .filter(entry -> entry.getValue().equals(sql))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElseGet(() -> new Symbol("_i" + nextId(), type));
    inputColumns.put(column, sql);
    return print(column);
  }

  private String conditional(List<Expr> arguments) {
    StringBuilder sql = new StringBuilder("(CASE");
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      sql.append(" WHEN ")
          .append(condition(arguments.get(i)))
          .append(" THEN ")
          .append(branch(arguments.get(i + 1)));
    }
    return sql.append(" ELSE ")
        .append(branch(arguments.get(arguments.size() - 1)))
        .append(" END)")
        .toString();
  }

  private static boolean hasFailingConstantTest(Expr expr) {
    return expr instanceof Call call
        && ((call.type().is(Type.Kind.BOOLEAN)
                && Exprs.symbols(call).isEmpty()
                && FunctionTable.mayFail(call))
            || call.arguments().stream().anyMatch(ExprPrinter::hasFailingConstantTest));
  }

  /** DuckDB fails while planning if a constant condition does, but does not look inside lambdas. */
  private String branch(Expr result) {
    String sql = print(result);
    return FunctionTable.mayFail(result) && Exprs.symbols(result).isEmpty()
        ? let("0", unused -> sql)
        : sql;
  }

  private String cast(Expr value, Type to, Invocation.Mode mode) {
    if (value.type().equals(to)) {
      return print(value);
    }
    Declaration cast =
        FunctionTable.findCast(value.type(), to)
            .orElseThrow(
                () ->
                    new StrettoException(
                        ErrorCode.NOT_SUPPORTED, "Cannot cast " + value.type() + " to " + to));
    return invoke(cast, List.of(value), to, mode);
  }

  /** An error in the value itself is not the cast's to catch. */
  private String tryCast(Expr value, Type to) {
    UnaryOperator<String> attempt =
        sql -> catching(cast(embed(sql, value.type()), to, Invocation.Mode.LENIENT_CAST), to);
    return FunctionTable.mayFail(value) || !FunctionTable.isDeterministic(value)
        ? let(print(value), attempt)
        : attempt.apply(print(value));
  }

  /** DuckDB allows no volatile call inside TRY, so each is evaluated before it. */
  private String attempt(Expr value) {
    Map<String, String> hoisted = new LinkedHashMap<>();
    Expr stable =
        FunctionTable.isDeterministic(value)
            ? value
            : Exprs.rewrite(
                value,
                part -> {
                  if (FunctionTable.isDeterministic(part)) {
                    return part;
                  }
                  String name = variable();
                  hoisted.put(name, print(part));
                  return embed(name, part.type());
                });
    String sql = catching(print(stable), value.type());
    List<Map.Entry<String, String>> bindings = List.copyOf(hoisted.entrySet());
    for (int i = bindings.size() - 1; i >= 0; i--) {
      sql = bind(bindings.get(i).getKey(), bindings.get(i).getValue(), sql);
    }
    return sql;
  }

  /**
   * The lambda hides the SQL from two faults of DuckDB's TRY. Its optimizer moves a repeated part
   * out, where the error is not caught; and a COALESCE directly under it overruns a buffer.
   */
  private String catching(String sql, Type type) {
    return SqlText.cast(
        "TRY(list_transform([0], lambda " + variable() + ": " + sql + "))[1]", type);
  }

  private String row(List<Expr> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> SqlText.field(i) + " := " + print(fields.get(i)))
        .collect(Collectors.joining(", ", "struct_pack(", ")"));
  }

  private String field(Expr row, Expr index) {
    int position = Constants.exactNumber(index).orElseThrow().intValueExact();
    return "struct_extract(" + print(row) + ", '" + SqlText.field(position) + "')";
  }

  private String fail(Expr code, Expr message, Type type) {
    ErrorCode error = ErrorCode.valueOf(Constants.of(code).map(Literal::text).orElseThrow());
    return SqlText.cast(Chapter.failWith(error, print(message)), type);
  }

  Environment environment() {
    return environment;
  }

  int nextId() {
    return ids++;
  }

  String variable() {
    return "_v" + nextId();
  }

  String let(String value, UnaryOperator<String> body) {
    String name = variable();
    return bind(name, value, body.apply(name));
  }

  /** SQL has no LET, but a lambda over a list of one value is one. */
  private static String bind(String name, String value, String body) {
    return "list_transform([" + value + "], lambda " + name + ": " + body + ")[1]";
  }

  Expr embed(String sql, Type type) {
    Symbol symbol = new Symbol("_e" + nextId(), type);
    replacements.put(symbol.name(), "(" + sql + ")");
    return symbol;
  }

  String apply(Expr.Lambda lambda, List<String> parameters) {
    for (int i = 0; i < parameters.size(); i++) {
      replacements.put(lambda.parameters().get(i).name(), parameters.get(i));
    }
    return print(lambda.body());
  }
}
