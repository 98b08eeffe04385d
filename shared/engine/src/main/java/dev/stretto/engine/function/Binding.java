package dev.stretto.engine.function;

import dev.stretto.engine.function.TypePattern.Named;
import dev.stretto.engine.function.TypePattern.Variable;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Fits arguments to one signature, widening its variables as far as they need. */
final class Binding {
  /** A lambda's result may widen its own parameter, as in reduce, but not without end. */
  private static final int MAX_LAMBDA_ROUNDS = 4;

  /** By a variable's name, or by the first size name of a pattern such as decimal(p,s). */
  private final Map<String, Type> bound = new HashMap<>();

  private Binding() {}

  static Optional<Resolved> fit(
      Declaration declaration, Signature signature, List<Argument> arguments) {
    return signature.takes(arguments.size())
        ? new Binding().resolve(declaration, signature, arguments)
        : Optional.empty();
  }

  /** Whether the type is of the pattern's own kind at every depth, with no coercion. */
  static boolean matches(TypePattern pattern, Type type) {
    return !(pattern instanceof Named named)
        || (type.is(named.kind())
            && (named.children().isEmpty() || named.children().size() == type.fields().size())
            && IntStream.range(0, named.children().size())
                .allMatch(i -> matches(named.children().get(i), type.fields().get(i).type())));
  }

  private Optional<Resolved> resolve(
      Declaration declaration, Signature signature, List<Argument> arguments) {
    Type[] actual = new Type[arguments.size()];
    Map<Integer, List<Type>> lambdas = new HashMap<>();
    for (int i = 0; i < actual.length; i++) {
      TypePattern pattern = signature.parameter(i);
      if (arguments.get(i) instanceof Argument.Value value) {
        actual[i] = value.type();
        if (!bind(pattern, value.type())) {
          return Optional.empty();
        }
      } else if (!(pattern instanceof TypePattern.Lambda lambda
          && lambda.parameters().size() == ((Argument.Lambda) arguments.get(i)).arity())) {
        return Optional.empty();
      }
    }
    if (!bindLambdas(signature, arguments, actual, lambdas)) {
      return Optional.empty();
    }
    List<Type> parameters =
        IntStream.range(0, actual.length)
            .mapToObj(i -> instantiate(signature.parameter(i), actual[i]))
            .toList();
    if (!declaration.accepts(parameters)) {
      return Optional.empty();
    }
    Type result =
        declaration
            .result(parameters)
            .orElseGet(() -> instantiate(signature.result(), Type.UNKNOWN));
    return Optional.of(new Resolved(declaration, parameters, lambdas, result));
  }

  private boolean bindLambdas(
      Signature signature,
      List<Argument> arguments,
      Type[] actual,
      Map<Integer, List<Type>> lambdas) {
    for (int round = 0; round < MAX_LAMBDA_ROUNDS; round++) {
      boolean settled = true;
      for (int i = 0; i < actual.length; i++) {
        if (arguments.get(i) instanceof Argument.Lambda lambda
            && signature.parameter(i) instanceof TypePattern.Lambda pattern) {
          List<Type> parameters =
              pattern.parameters().stream().map(each -> instantiate(each, Type.UNKNOWN)).toList();
          if (!parameters.equals(lambdas.put(i, parameters))) {
            settled = false;
            actual[i] = lambda.body().apply(parameters);
            if (!bind(pattern.result(), actual[i])) {
              return false;
            }
          }
        }
      }
      if (settled) {
        return true;
      }
    }
    return false;
  }

  private boolean bind(TypePattern pattern, Type actual) {
    if (pattern instanceof Variable variable) {
      return (!variable.orderable() || Coercions.isOrderable(actual))
          && widen(variable.name(), actual);
    }
    if (!(pattern instanceof Named named)) {
      return false;
    }
    if (named.children().isEmpty()) {
      Optional<Type> widened = Coercions.widen(actual, named.kind());
      return widened.isPresent()
          && (named.sizes().isEmpty()
              || (hasFixedSize(named)
                  ? Coercions.canCoerce(actual, fixed(named))
                  : widen(named.sizes().get(0), widened.get())));
    }
    return actual.is(Kind.UNKNOWN)
        || (actual.is(named.kind())
            && actual.fields().size() == named.children().size()
            && IntStream.range(0, named.children().size())
                .allMatch(i -> bind(named.children().get(i), actual.fields().get(i).type())));
  }

  private boolean widen(String name, Type actual) {
    Optional<Type> common =
        Coercions.commonSuperType(bound.getOrDefault(name, Type.UNKNOWN), actual);
    common.ifPresent(type -> bound.put(name, type));
    return common.isPresent();
  }

  private Type instantiate(TypePattern pattern, Type actual) {
    if (pattern instanceof Variable variable) {
      return bound.getOrDefault(variable.name(), Type.UNKNOWN);
    }
    if (pattern instanceof TypePattern.Lambda lambda) {
      return instantiate(lambda.result(), actual);
    }
    Named named = (Named) pattern;
    if (!named.children().isEmpty()) {
      List<Type.Field> fields = new ArrayList<>();
      for (int i = 0; i < named.children().size(); i++) {
        Type given = actual.is(Kind.UNKNOWN) ? actual : actual.fields().get(i).type();
        fields.add(new Type.Field(null, instantiate(named.children().get(i), given)));
      }
      return new Type(named.kind(), 0, 0, List.copyOf(fields));
    }
    if (named.sizes().isEmpty()) {
      return named.kind() == Kind.VARCHAR && actual.is(Kind.UNKNOWN)
          ? Type.VARCHAR
          : Coercions.widen(actual, named.kind()).orElseThrow();
    }
    if (hasFixedSize(named)) {
      return fixed(named);
    }
    Type sized = bound.getOrDefault(named.sizes().get(0), Type.decimal(1, 0));
    return new Type(named.kind(), sized.precision(), sized.scale(), List.of());
  }

  private static boolean hasFixedSize(Named named) {
    return Character.isDigit(named.sizes().get(0).charAt(0));
  }

  private static Type fixed(Named named) {
    int scale = named.sizes().size() > 1 ? Integer.parseInt(named.sizes().get(1)) : 0;
    return new Type(named.kind(), Integer.parseInt(named.sizes().get(0)), scale, List.of());
  }
}
