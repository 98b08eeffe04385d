package dev.stretto.engine.function;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A function's signature and the DuckDB SQL that gives Presto's answer. See {@link Chapter}. */
public final class Declaration {
  public enum Kind {
    SCALAR,
    AGGREGATE,
    WINDOW
  }

  /** Gives the template for one call. */
  @FunctionalInterface
  public interface Body {
    String template(Invocation call);
  }

  /** Describes one call of an aggregate as a partial and a final step. */
  @FunctionalInterface
  public interface Splitter {
    /**
     * Adds the steps' calls, and returns the expression that makes the result from the final ones.
     */
    Expr split(AggregateSteps steps);
  }

  private final Kind kind;
  private final String chapter;
  private final List<String> names;
  private final String signatureText;
  private final Body body;
  private @Nullable Function<List<Type>, Type> result;
  private Predicate<List<Type>> condition = types -> true;
  private @Nullable Splitter splitter;
  private boolean deterministic = true;
  private Predicate<List<Type>> mayFail = types -> true;
  private boolean orderSensitive;
  private boolean exact;
  private volatile @Nullable List<Signature> signatures;

  Declaration(Kind kind, String chapter, String header, Body body) {
    int open = header.indexOf('(');
    this.kind = kind;
    this.chapter = chapter;
    this.names = List.of(header.substring(0, open).split("\\|"));
    this.signatureText = header.substring(open);
    this.body = body;
  }

  /** Computes the result type from the parameter types, where the signature cannot say it. */
  public Declaration returning(Function<List<Type>, Type> result) {
    this.result = result;
    return this;
  }

  /** Applies only to these parameter types; for a cast, to this source and target. */
  public Declaration when(Predicate<List<Type>> condition) {
    this.condition = condition;
    return this;
  }

  public Declaration nondeterministic() {
    deterministic = false;
    return this;
  }

  /** Raises no error for any input, so it may be evaluated early. */
  public Declaration neverFails() {
    return failsOnlyFor(types -> false);
  }

  /** Raises no error unless it has these parameter types; for a cast, this source and target. */
  public Declaration failsOnlyFor(Predicate<List<Type>> condition) {
    mayFail = condition;
    return this;
  }

  /** The template is atomic and already has the result's DuckDB type, so it needs no cast. */
  public Declaration exact() {
    exact = true;
    return this;
  }

  /** An aggregate or window function whose result depends on the order of its rows. */
  public Declaration orderSensitive() {
    orderSensitive = true;
    return this;
  }

  public Declaration splitting(Splitter splitter) {
    this.splitter = splitter;
    return this;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isDeterministic() {
    return deterministic;
  }

  boolean mayFail(List<Type> types) {
    return mayFail.test(types);
  }

  public boolean isOrderSensitive() {
    return orderSensitive;
  }

  boolean isExact() {
    return exact;
  }

  String chapter() {
    return chapter;
  }

  List<String> names() {
    return names;
  }

  Body body() {
    return body;
  }

  Optional<Splitter> splitter() {
    return Optional.ofNullable(splitter);
  }

  boolean accepts(List<Type> types) {
    return condition.test(types);
  }

  Optional<Type> result(List<Type> parameters) {
    return Optional.ofNullable(result).map(rule -> rule.apply(parameters));
  }

  /** Parsed on first use, which keeps the table cheap to load. */
  List<Signature> signatures() {
    List<Signature> parsed = signatures;
    if (parsed == null) {
      parsed = Signature.parse(signatureText);
      signatures = parsed;
    }
    return parsed;
  }
}
