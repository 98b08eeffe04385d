package dev.stretto.engine.function;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One call being printed, as its declaration's body sees it. Methods that take SQL take template
 * text, and what they return can be pasted into the body's template.
 */
public final class Invocation {
  enum Mode {
    SCALAR,
    /** Arguments are read row by row inside the marked calls, so they cannot be bound outside. */
    AGGREGATE,
    /** A cast under TRY_CAST. */
    LENIENT_CAST
  }

  /** An argument this short is cheaper to repeat than to bind. */
  private static final int REPEATABLE_LENGTH = 240;

  private final ExprPrinter printer;
  private final List<Expr> arguments;
  private final Type resultType;
  private final Mode mode;
  private final int id;
  private final Map<Integer, String> printed = new HashMap<>();

  /** The SQL of costly values, by the token that stands for each until its uses are counted. */
  private final Map<String, String> deferred = new LinkedHashMap<>();

  Invocation(ExprPrinter printer, List<Expr> arguments, Type resultType, Mode mode) {
    this.printer = printer;
    this.arguments = arguments;
    this.resultType = resultType;
    this.mode = mode;
    this.id = printer.nextId();
  }

  public int size() {
    return arguments.size();
  }

  public Expr argument(int position) {
    return arguments.get(position);
  }

  /** An argument's type; for a lambda, its body's. */
  public Type type(int position) {
    return argument(position).type();
  }

  public Type resultType() {
    return resultType;
  }

  /** The argument's text, if it is a literal other than NULL. */
  public Optional<String> literal(int position) {
    return Constants.of(argument(position)).map(Literal::text);
  }

  public ZoneId zone() {
    return printer.environment().zone();
  }

  public long startMillis() {
    return printer.environment().startMillis();
  }

  /** SQL as an operand of {@link #call} or {@link #print}. */
  public Expr value(String sql, Type type) {
    return printer.embed(expand(sql), type);
  }

  /** An argument as an operand of {@link #call} or {@link #print}. */
  public Expr value(int position) {
    return Constants.of(argument(position))
        .map(Expr.class::cast)
        .orElseGet(() -> value("$" + position, type(position)));
  }

  /** SQL for Presto's cast. */
  public String cast(String sql, Type from, Type to) {
    return print(Exprs.cast(value(sql, from), to));
  }

  /** SQL for another Presto function or operator. */
  public String call(String function, Expr... operands) {
    return print(FunctionTable.call(function, operands));
  }

  public String print(Expr expr) {
    return printer.print(expr);
  }

  /** SQL for the body of a lambda argument, with these as its parameters. */
  public String apply(int position, String... parameters) {
    return printer.apply(
        (Expr.Lambda) argument(position),
        Arrays.stream(parameters).map(each -> "(" + expand(each) + ")").toList());
  }

  /** SQL that evaluates the value once, and hands the body a name for it. */
  public String let(String value, UnaryOperator<String> body) {
    return printer.let(value, body);
  }

  /** SQL for a cast's error. Under TRY_CAST it is NULL, since catching an error is slow. */
  public String failCast(ErrorCode code, String messageSql) {
    return mode == Mode.LENIENT_CAST ? "NULL" : Chapter.failWith(code, messageSql);
  }

  /**
   * For an aggregate: a column of its input that holds this form of an argument, or NULL where that
   * fails.
   */
  public String attemptPerRow(String sql, int position) {
    return printer.inputColumn(
        printer.inPlace("TRY(" + sql + ")", argument(position), 0), type(position));
  }

  /** A new name for a lambda variable. */
  public String variable() {
    return printer.variable();
  }

  String run(Declaration.Body body) {
    String sql = expand(body.template(this));
    for (Map.Entry<String, String> value : deferred.entrySet()) {
      sql = place(sql, value.getKey(), value.getValue());
    }
    return sql;
  }

  private String place(String sql, String token, String value) {
    int first = sql.indexOf(token);
    if (first < 0) {
      return sql;
    }
    if (first == sql.lastIndexOf(token) && sql.lastIndexOf("lambda ", first) < 0) {
      return sql.replace(token, value);
    }
    return let(value, name -> sql.replace(token, name));
  }

  private String expand(String template) {
    return Templates.expand(
        template, position -> printed.computeIfAbsent(position, this::printArgument), size(), id);
  }

  /** However short its SQL, building one again for each of its elements would be quadratic. */
  private static boolean buildsCollection(Expr argument) {
    return argument instanceof Expr.Call
        && (argument.type().is(Type.Kind.ARRAY) || argument.type().is(Type.Kind.MAP));
  }

  private String printArgument(int position) {
    Expr argument = argument(position);
    if (argument instanceof Expr.Lambda lambda) {
      List<String> names = lambda.parameters().stream().map(parameter -> variable()).toList();
      return "lambda " + String.join(", ", names) + ": " + printer.apply(lambda, names);
    }
    String sql = printer.print(argument);
    boolean repeatable =
        argument instanceof Literal
            || (sql.length() <= REPEATABLE_LENGTH
                && !buildsCollection(argument)
                && FunctionTable.isDeterministic(argument));
    if (repeatable) {
      return sql;
    }
    if (mode == Mode.AGGREGATE) {
      return FunctionTable.isDeterministic(argument)
          ? sql
          : printer.inputColumn(sql, argument.type());
    }
    // No other SQL holds a NUL, so the token cannot be mistaken for a user's text.
    String token = "\0" + id + "." + position + "\0";
    deferred.put(token, sql);
    return token;
  }
}
