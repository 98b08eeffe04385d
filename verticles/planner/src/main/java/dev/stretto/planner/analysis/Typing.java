package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import dev.stretto.engine.function.Constants;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Resolved;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applies Presto's typing rules to expressions, and words their failures. */
public final class Typing {
  private Typing() {}

  public static Expr coerce(Expr value, Type type) {
    if (value instanceof Lambda lambda) {
      return new Lambda(lambda.parameters(), coerce(lambda.body(), type));
    }
    Expr cast = Exprs.cast(value, type);
    return value instanceof Literal ? Constants.of(cast).map(Expr.class::cast).orElse(cast) : cast;
  }

  static Expr cast(Expr value, Type type, boolean nullOnFailure) {
    if (Coercions.canCoerce(value.type(), type) && !nullOnFailure) {
      return coerce(value, type);
    }
    if (!FunctionTable.canCast(value.type(), type)) {
      throw new StrettoException(
          ErrorCode.SYNTAX_ERROR, "Cannot cast " + value.type() + " to " + type);
    }
    return nullOnFailure && !value.type().equals(type)
        ? new Call(Operators.TRY_CAST, List.of(value), type)
        : Exprs.cast(value, type);
  }

  static Optional<List<Type>> common(List<Type> left, List<Type> right) {
    if (left.size() != right.size()) {
      return Optional.empty();
    }
    List<Type> common =
        IntStream.range(0, left.size())
            .boxed()
            .flatMap(i -> Coercions.commonSuperType(left.get(i), right.get(i)).stream())
            .toList();
    return common.size() == left.size() ? Optional.of(common) : Optional.empty();
  }

  /** Coerces the values to their common type. */
  static List<Expr> unify(Node where, String complaint, List<Expr> values) {
    Type common = Type.UNKNOWN;
    for (Expr value : values) {
      Type before = common;
      common =
          Coercions.commonSuperType(before, value.type())
              .orElseThrow(
                  () -> Errors.invalid(where, complaint + ": " + before + " vs " + value.type()));
    }
    Type type = common;
    return values.stream().map(value -> coerce(value, type)).toList();
  }

  static Call call(String function, List<Expr> arguments) {
    Resolved resolved =
        resolving(() -> FunctionTable.resolveFor(function, arguments), UnaryOperator.identity());
    return new Call(function, coerce(arguments, resolved), resolved.result());
  }

  /**
   * @param spelling the operator as users write it
   */
  static Call operator(String operator, String spelling, Expr... operands) {
    List<Expr> given = List.of(operands);
    Resolved resolved =
        resolving(
            () -> FunctionTable.resolveFor(operator, given),
            message ->
                "'"
                    + spelling
                    + "' cannot be applied to "
                    + given.stream()
                        .map(operand -> operand.type().toString())
                        .collect(Collectors.joining(", ")));
    return new Call(operator, coerce(given, resolved), resolved.result());
  }

  static List<Expr> coerce(List<Expr> arguments, Resolved resolved) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> coerce(arguments.get(i), resolved.parameters().get(i)))
        .toList();
  }

  /** Presto reports a call that fits no function as a syntax error. */
  static Resolved resolving(Supplier<Resolved> lookUp, UnaryOperator<String> wording) {
    try {
      return lookUp.get();
    } catch (StrettoException e) {
      throw e.failure().code() == ErrorCode.FUNCTION_NOT_FOUND
          ? new StrettoException(ErrorCode.SYNTAX_ERROR, wording.apply(e.failure().message()))
          : e;
    }
  }

  static void requireOrderable(Node where, Type type, String use) {
    if (!Coercions.isOrderable(type)) {
      throw Errors.invalid(
          where, "Type " + type + " is not orderable, and therefore cannot be used in " + use);
    }
  }
}
