package dev.stretto.engine.type;

import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Field;
import dev.stretto.model.type.Type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Presto's implicit coercions. Which explicit casts exist is up to the function table. */
public final class Coercions {
  public static final int MAX_DECIMAL_DIGITS = 38;

  /** Both Presto and DuckDB hold decimals of up to this many digits in 64 bits. */
  public static final int SHORT_DECIMAL_DIGITS = 18;

  private static final int MAX_CHAR_LENGTH = 65_536;

  private Coercions() {}

  /** Whether a value of one type may stand where the other is wanted. */
  public static boolean canCoerce(Type from, Type to) {
    if (from.equals(to) || from.is(Kind.UNKNOWN)) {
      return true;
    }
    if (from.fields().isEmpty()) {
      return commonSuperType(from, to).filter(to::equals).isPresent();
    }
    return sameShape(from, to)
        && IntStream.range(0, from.fields().size())
            .allMatch(i -> canCoerce(from.fields().get(i).type(), to.fields().get(i).type()));
  }

  /** The narrowest type to which both coerce. */
  public static Optional<Type> commonSuperType(Type left, Type right) {
    if (left.equals(right) || right.is(Kind.UNKNOWN)) {
      return Optional.of(left);
    }
    if (left.is(Kind.UNKNOWN)) {
      return Optional.of(right);
    }
    if (left.kind() == right.kind()) {
      return commonOfOneKind(left, right);
    }
    return widen(left, right.kind())
        .flatMap(widened -> commonSuperType(widened, right))
        .or(() -> widen(right, left.kind()).flatMap(widened -> commonSuperType(left, widened)));
  }

  /** The narrowest type of a scalar kind to which the type coerces. */
  public static Optional<Type> widen(Type from, Kind to) {
    if (from.is(to)) {
      return Optional.of(from);
    }
    if (!widens(from, to)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (to) {
          case DECIMAL -> Type.decimal(digits(from), 0);
          case CHAR -> Type.fixedChar(Math.min(from.precision(), MAX_CHAR_LENGTH));
          default -> Type.of(to);
        });
  }

  public static boolean isOrderable(Type type) {
    return !contains(
        type, part -> part.is(Kind.MAP) || part.is(Kind.JSON) || part.is(Kind.HYPERLOGLOG));
  }

  /** Whether the type, or one nested in it at any depth, passes the test. */
  public static boolean contains(Type type, Predicate<Type> test) {
    return test.test(type)
        || type.fields().stream().anyMatch(field -> contains(field.type(), test));
  }

  private static boolean widens(Type from, Kind to) {
    boolean toFloating = to == Kind.REAL || to == Kind.DOUBLE;
    return switch (from.kind()) {
      case UNKNOWN -> true;
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          toFloating
              || to == Kind.DECIMAL
              || (Type.of(to).isIntegral() && to.compareTo(from.kind()) > 0);
      case DECIMAL, REAL -> toFloating;
      case VARCHAR -> to == Kind.CHAR;
      case DATE, TIMESTAMP -> to == Kind.TIMESTAMP || to == Kind.TIMESTAMP_WITH_TIME_ZONE;
      case TIME -> to == Kind.TIME_WITH_TIME_ZONE;
      default -> false;
    };
  }

  private static int digits(Type integral) {
    return switch (integral.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> 1;
    };
  }

  private static boolean sameShape(Type left, Type right) {
    return left.kind() == right.kind() && left.fields().size() == right.fields().size();
  }

  private static Optional<Type> commonOfOneKind(Type left, Type right) {
    if (left.is(Kind.DECIMAL)) {
      int scale = Math.max(left.scale(), right.scale());
      int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
      return Optional.of(Type.decimal(Math.min(MAX_DECIMAL_DIGITS, whole + scale), scale));
    }
    if (left.isText()) {
      return Optional.of(left.precision() >= right.precision() ? left : right);
    }
    if (!sameShape(left, right)) {
      return Optional.empty();
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < left.fields().size(); i++) {
      Field one = left.fields().get(i);
      Field other = right.fields().get(i);
      Optional<Type> common = commonSuperType(one.type(), other.type());
      if (common.isEmpty()) {
        return common;
      }
      fields.add(
          new Field(Objects.equals(one.name(), other.name()) ? one.name() : null, common.get()));
    }
    return Optional.of(new Type(left.kind(), 0, 0, List.copyOf(fields)));
  }
}
