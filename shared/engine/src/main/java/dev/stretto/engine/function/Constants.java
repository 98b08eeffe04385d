package dev.stretto.engine.function;

import com.google.common.math.LongMath;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.math.BigDecimal;
import java.util.Optional;

/** Sees through the widening casts that coercion puts around literals. */
public final class Constants {
  private Constants() {}

  /** The expression as a literal of its own type, if it plainly is one. */
  public static Optional<Literal> of(Expr expr) {
    if (expr instanceof Call call && call.function().equals(Operators.CAST)) {
      return of(call.arguments().get(0)).flatMap(literal -> widen(literal, call.type()));
    }
    return expr instanceof Literal literal ? Optional.of(literal) : Optional.empty();
  }

  /** The value of an integer or decimal constant other than NULL. */
  public static Optional<BigDecimal> exactNumber(Expr expr) {
    return isExact(expr.type())
        ? of(expr).map(Literal::text).map(BigDecimal::new)
        : Optional.empty();
  }

  public static boolean isExact(Type type) {
    return type.isIntegral() || type.is(Kind.DECIMAL);
  }

  private static Optional<Literal> widen(Literal literal, Type to) {
    String text = literal.text();
    Type from = literal.type();
    if (text == null) {
      return Optional.of(new Literal(to, null));
    }
    if (!Coercions.canCoerce(from, to)) {
      return Optional.empty();
    }
    if (to.is(Kind.DECIMAL)) {
      BigDecimal value = new BigDecimal(text).setScale(to.scale());
      return value.precision() <= to.precision()
          ? Optional.of(new Literal(to, value.toPlainString()))
          : Optional.empty();
    }
    if (from.is(Kind.DECIMAL) && from.precision() <= Coercions.SHORT_DECIMAL_DIGITS) {
      // Presto divides the digits by a power of ten, which may round twice.
      long digits = new BigDecimal(text).setScale(from.scale()).unscaledValue().longValue();
      long unit = LongMath.pow(10, from.scale());
      return Optional.of(
          new Literal(
              to,
              to.is(Kind.REAL)
                  ? Float.toString((float) digits / (float) unit)
                  : Double.toString((double) digits / (double) unit)));
    }
    boolean sameText = to.isIntegral() || to.isText() || (isExact(from) && to.isFloating());
    return sameText ? Optional.of(new Literal(to, text)) : Optional.empty();
  }
}
