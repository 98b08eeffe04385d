package dev.stretto.engine.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stretto.engine.function.core.Core;
import dev.stretto.engine.function.library.Library;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every function, operator and cast. Using it does not load DuckDB. */
public final class FunctionTable {
  /** One overload, as SHOW FUNCTIONS lists it. */
  public record Listing(
      String name,
      String returnType,
      String argumentTypes,
      Declaration.Kind kind,
      boolean deterministic,
      boolean variadic,
      String chapter) {}

  private record Request(String name, List<Argument> arguments) {}

  private record Conversion(Type from, Type to) {}

  private static final List<Chapter> CHAPTERS =
      Stream.concat(Core.chapters().stream(), Library.chapters().stream()).toList();
  private static final Map<String, List<Declaration>> BY_NAME = index();
  private static final Cache<Request, Resolved> RESOLVED = cache();
  private static final Cache<Conversion, Optional<Declaration>> CASTS = cache();

  private FunctionTable() {}

  /** What kind of function has this lower-case name, if any does. */
  public static Optional<Declaration.Kind> kindOf(String name) {
    return named(name).stream().findFirst().map(Declaration::kind);
  }

  /**
   * Picks the most specific overload of a function of any kind, or of one of {@link Operators}
   * whose type follows from its arguments' types.
   *
   * @throws StrettoException with FUNCTION_NOT_FOUND, and no position, if none fits
   */
  public static Resolved resolve(String name, List<Argument> arguments) {
    if (arguments.stream().anyMatch(Argument.Lambda.class::isInstance)) {
      return choose(name, arguments);
    }
    return cached(RESOLVED, new Request(name, arguments), () -> choose(name, arguments));
  }

  /** Resolves a call whose arguments are already typed. */
  public static Resolved resolveFor(String name, List<Expr> arguments) {
    return resolve(name, arguments.stream().map(FunctionTable::argument).toList());
  }

  /** A call of a scalar function or operator, with its arguments coerced. */
  public static Call call(String name, Expr... arguments) {
    Resolved resolved = resolveFor(name, List.of(arguments));
    return new Call(name, coerce(resolved, List.of(arguments)), resolved.result());
  }

  public static boolean canCast(Type from, Type to) {
    return from.equals(to) || findCast(from, to).isPresent();
  }

  /** Whether the expression gives the same value whenever it has the same inputs. */
  public static boolean isDeterministic(Expr expr) {
    return !anyCall(
        expr, call -> !named(call.function()).stream().allMatch(Declaration::isDeterministic));
  }

  /** Whether some input could make the expression raise an error. */
  public static boolean mayFail(Expr expr) {
    if (expr instanceof Call call && call.function().equals(Operators.TRY)) {
      return false;
    }
    return (expr instanceof Call call && failsItself(call))
        || parts(expr).stream().anyMatch(FunctionTable::mayFail);
  }

  /** Whether an aggregate or window function's result depends on the order of its rows. */
  public static boolean isOrderSensitive(String name) {
    return named(name).stream().anyMatch(Declaration::isOrderSensitive);
  }

  /** The aggregate as a partial and a final step, if it can be split. */
  public static Optional<AggregateSteps.Split> split(
      AggregateCall call, Function<Type, Symbol> newSymbol) {
    if (call.distinct() || !call.order().isEmpty()) {
      return Optional.empty();
    }
    return resolveFor(call.function(), call.arguments())
        .declaration()
        .splitter()
        .map(new AggregateSteps(call, newSymbol)::run);
  }

  /** The overloads that users can call, by name. */
  public static List<Listing> listings() {
    List<Listing> listings = new ArrayList<>();
    for (String name :
        BY_NAME.keySet().stream().filter(each -> !each.startsWith("$")).sorted().toList()) {
      for (Declaration declaration : named(name)) {
        for (Signature signature : declaration.signatures()) {
          listings.add(
              new Listing(
                  name,
                  signature.result().toString(),
                  signature.parameterText(),
                  declaration.kind(),
                  declaration.isDeterministic(),
                  signature.variadic(),
                  declaration.chapter()));
        }
      }
    }
    return listings;
  }

  static List<JavaFunction> javaFunctions() {
    return CHAPTERS.stream().flatMap(chapter -> chapter.javaFunctions().stream()).toList();
  }

  static Optional<Declaration> findCast(Type from, Type to) {
    return cached(
        CASTS,
        new Conversion(from, to),
        () -> named(Operators.CAST).stream().filter(cast -> converts(cast, from, to)).findFirst());
  }

  static List<Expr> coerce(Resolved resolved, List<Expr> arguments) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> coerce(arguments.get(i), resolved.parameters().get(i)))
        .toList();
  }

  private static Expr coerce(Expr argument, Type type) {
    return argument instanceof Expr.Lambda lambda
        ? new Expr.Lambda(lambda.parameters(), Exprs.cast(lambda.body(), type))
        : Exprs.cast(argument, type);
  }

  private static boolean converts(Declaration cast, Type from, Type to) {
    return cast.signatures().stream()
            .anyMatch(
                each ->
                    Binding.matches(each.parameter(0), from) && Binding.matches(each.result(), to))
        && cast.accepts(List.of(from, to));
  }

  private static boolean failsItself(Call call) {
    return switch (call.function()) {
      case Operators.FAIL -> true;
      case Operators.TRY_CAST -> false;
      case Operators.DIVIDE, Operators.MODULUS ->
          !call.type().isFloating()
              && Constants.exactNumber(call.arguments().get(1))
                  .filter(divisor -> divisor.compareTo(BigDecimal.ONE) >= 0)
                  .isEmpty();
      case Operators.CAST ->
          !Coercions.canCoerce(call.arguments().get(0).type(), call.type())
              && findCast(call.arguments().get(0).type(), call.type())
                  .map(cast -> cast.mayFail(List.of(call.arguments().get(0).type(), call.type())))
                  .orElse(true);
      default -> {
        List<Type> types = call.arguments().stream().map(Expr::type).toList();
        yield named(call.function()).stream().anyMatch(each -> each.mayFail(types))
            && resolveFor(call.function(), call.arguments()).declaration().mayFail(types);
      }
    };
  }

  private static boolean anyCall(Expr expr, Predicate<Call> test) {
    return (expr instanceof Call call && test.test(call))
        || parts(expr).stream().anyMatch(part -> anyCall(part, test));
  }

  private static List<Expr> parts(Expr expr) {
    if (expr instanceof Expr.Lambda lambda) {
      return List.of(lambda.body());
    }
    return expr instanceof Call call ? call.arguments() : List.of();
  }

  private static Argument argument(Expr expr) {
    return expr instanceof Expr.Lambda lambda
        ? new Argument.Lambda(lambda.parameters().size(), parameters -> lambda.type())
        : new Argument.Value(expr.type());
  }

  private static Resolved choose(String name, List<Argument> arguments) {
    List<Resolved> fits = new ArrayList<>();
    for (Declaration declaration : named(name)) {
      declaration
          .signatures()
          .forEach(
              signature -> Binding.fit(declaration, signature, arguments).ifPresent(fits::add));
    }
    return fits.stream()
        .reduce(
            (best, other) -> isAsSpecific(other, best) && !isAsSpecific(best, other) ? other : best)
        .orElseThrow(() -> notFound(name, arguments));
  }

  private static boolean isAsSpecific(Resolved one, Resolved other) {
    return IntStream.range(0, one.parameters().size())
        .allMatch(i -> Coercions.canCoerce(one.parameters().get(i), other.parameters().get(i)));
  }

  private static StrettoException notFound(String name, List<Argument> arguments) {
    if (named(name).isEmpty()) {
      return new StrettoException(
          ErrorCode.FUNCTION_NOT_FOUND, "Function " + name + " not registered");
    }
    String given =
        arguments.stream()
            .map(
                each -> each instanceof Argument.Value value ? value.type().toString() : "function")
            .collect(Collectors.joining(", "));
    String expected =
        named(name).stream()
            .flatMap(declaration -> declaration.signatures().stream())
            .map(signature -> name + "(" + signature.parameterText() + ")")
            .collect(Collectors.joining(", "));
    return new StrettoException(
        ErrorCode.FUNCTION_NOT_FOUND,
        "Unexpected parameters (" + given + ") for function " + name + ". Expected: " + expected);
  }

  private static List<Declaration> named(String name) {
    return BY_NAME.getOrDefault(name, List.of());
  }

  private static Map<String, List<Declaration>> index() {
    Map<String, List<Declaration>> byName = new HashMap<>();
    for (Chapter chapter : CHAPTERS) {
      for (Declaration declaration : chapter.declarations()) {
        declaration
            .names()
            .forEach(
                name -> byName.computeIfAbsent(name, key -> new ArrayList<>()).add(declaration));
      }
    }
    return byName;
  }

  private static <K, V> Cache<K, V> cache() {
    return Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
  }

  /** Computes outside the cache, because casts of nested types look up other casts. */
  private static <K, V> V cached(Cache<K, V> cache, K key, Supplier<V> compute) {
    V value = cache.getIfPresent(key);
    if (value == null) {
      value = compute.get();
      cache.put(key, value);
    }
    return value;
  }
}
