package dev.stretto.engine.function;

import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Operators;
import java.util.ArrayList;
import java.util.List;

/**
 * A group of functions, declared in its constructor.
 *
 * <p>A <b>header</b> reads {@code "ceil|ceiling(T:floating) -> T"}. Types are Presto's, with {@code
 * timetz}, {@code timestamptz}, {@code interval_ym} and {@code interval_ds} for the long names.
 *
 * <ul>
 *   <li>A capital letter is any type, and {@code T:orderable} any that sorts. {@code T:integral},
 *       {@code T:floating} and {@code T:date|timestamp} give one overload for each choice.
 *   <li>A bare {@code varchar}, {@code char} or {@code decimal} takes any size. {@code varchar(x)}
 *       and {@code decimal(p,s)} name the size for use elsewhere in the header.
 *   <li>{@code T...} is one or more arguments, and {@code (K, V) -> R} is a lambda.
 *   <li>Names that start with {@code $} are hidden from users.
 * </ul>
 *
 * <p>A <b>template</b> is DuckDB SQL, and is cast to the result type. Outside its quoted strings:
 *
 * <ul>
 *   <li>{@code $0} is an argument, safe beside any operator, and {@code $*} is all of them. Repeat
 *       them freely: a long or nondeterministic one is evaluated once. A lambda argument prints as
 *       a DuckDB lambda.
 *   <li>{@code #x} is a lambda variable whose name no other call uses.
 *   <li>{@code @sum($0)} is an aggregate or window call, to which DISTINCT, ORDER BY, FILTER and
 *       OVER are attached.
 * </ul>
 */
public abstract class Chapter {
  private final String title;
  private final List<Declaration> declarations = new ArrayList<>();
  private final List<JavaFunction> javaFunctions = new ArrayList<>();

  protected Chapter(String title) {
    this.title = title;
  }

  /** SQL that raises the error where it is evaluated. It fits any branch of a CASE. */
  public static String fail(ErrorCode code, String message) {
    return RaisedErrors.sql(code, SqlText.string(message));
  }

  /** As {@link #fail}, with a message that SQL computes. */
  public static String failWith(ErrorCode code, String messageSql) {
    return RaisedErrors.sql(code, "coalesce(" + messageSql + ", '')");
  }

  protected final Declaration scalar(String header, String template) {
    return scalar(header, call -> template);
  }

  protected final Declaration scalar(String header, Declaration.Body body) {
    return declare(Declaration.Kind.SCALAR, header, body);
  }

  /**
   * Declares casts, as in {@code "(varchar) -> date"}. No coercion applies; the first match wins.
   */
  protected final Declaration cast(String header, String template) {
    return scalar(Operators.CAST + header, template);
  }

  protected final Declaration cast(String header, Declaration.Body body) {
    return scalar(Operators.CAST + header, body);
  }

  protected final Declaration aggregate(String header, String template) {
    return aggregate(header, call -> template);
  }

  protected final Declaration aggregate(String header, Declaration.Body body) {
    return declare(Declaration.Kind.AGGREGATE, header, body);
  }

  protected final Declaration window(String header, Declaration.Body body) {
    return declare(Declaration.Kind.WINDOW, header, body);
  }

  /**
   * Gives templates a DuckDB function written in Java, as in {@code "java_soundex(varchar) ->
   * varchar"}. It takes and returns boolean, bigint, real, double and varchar, gives NULL for any
   * NULL argument, and reports errors by throwing {@link StrettoException}.
   */
  protected final void java(String header, JavaFunction.Body body) {
    javaFunctions.add(new JavaFunction(header, body));
  }

  private Declaration declare(Declaration.Kind kind, String header, Declaration.Body body) {
    Declaration declaration = new Declaration(kind, title, header, body);
    declarations.add(declaration);
    return declaration;
  }

  final List<Declaration> declarations() {
    return declarations;
  }

  final List<JavaFunction> javaFunctions() {
    return javaFunctions;
  }
}
