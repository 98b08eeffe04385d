package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.BinaryLiteral;
import com.facebook.presto.sql.tree.BooleanLiteral;
import com.facebook.presto.sql.tree.CharLiteral;
import com.facebook.presto.sql.tree.DecimalLiteral;
import com.facebook.presto.sql.tree.DoubleLiteral;
import com.facebook.presto.sql.tree.GenericLiteral;
import com.facebook.presto.sql.tree.IntervalLiteral;
import com.facebook.presto.sql.tree.LongLiteral;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.NullLiteral;
import com.facebook.presto.sql.tree.StringLiteral;
import com.facebook.presto.sql.tree.TimeLiteral;
import com.facebook.presto.sql.tree.TimestampLiteral;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.subquery.Forms;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Gives each of SQL's literals its type and its canonical text. */
final class Literals {
  private static final int MOST_DIGITS = 38;

  private Literals() {}

  static Expr of(com.facebook.presto.sql.tree.Literal node) {
    if (node instanceof LongLiteral number) {
      return whole(number.getValue());
    } else if (node instanceof StringLiteral string) {
      return new Literal(Type.varchar(length(string.getValue())), string.getValue());
    } else if (node instanceof DecimalLiteral decimal) {
      return decimal(decimal.getValue(), node);
    } else if (node instanceof DoubleLiteral number) {
      return new Literal(Type.DOUBLE, Double.toString(number.getValue()));
    } else if (node instanceof BooleanLiteral truth) {
      return truth.getValue() ? Literal.TRUE : Literal.FALSE;
    } else if (node instanceof NullLiteral) {
      return Forms.nullOf(Type.UNKNOWN);
    } else if (node instanceof BinaryLiteral binary) {
      return new Literal(Type.VARBINARY, binary.toHexString());
    } else if (node instanceof CharLiteral text) {
      return Exprs.cast(Forms.varchar(text.getValue()), Type.fixedChar(length(text.getValue())));
    } else if (node instanceof GenericLiteral generic) {
      return typed(generic);
    } else if (node instanceof TimestampLiteral timestamp) {
      return TemporalLiterals.timestamp(timestamp);
    } else if (node instanceof TimeLiteral time) {
      return TemporalLiterals.time(time);
    } else if (node instanceof IntervalLiteral interval) {
      return TemporalLiterals.interval(interval);
    }
    throw Errors.notSupported(node, "This kind of literal is not supported");
  }

  private static Literal whole(long value) {
    return new Literal(value == (int) value ? Type.INTEGER : Type.BIGINT, Long.toString(value));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static Literal decimal(String text, Node node) {
    if (text.length() < 1000 && text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)")) {
      BigDecimal value = new BigDecimal(text);
      int precision = Math.max(value.precision(), value.scale());
      if (precision <= MOST_DIGITS) {
        return new Literal(Type.decimal(precision, value.scale()), value.toPlainString());
      }
    }
    throw Errors.invalid(node, "'" + text + "' is not a valid decimal literal");
  }

  private static Expr typed(GenericLiteral node) {
    Type type = TypeNames.parse(node.getType(), node);
    Literal text = Forms.varchar(node.getValue());
    if (type.is(Kind.JSON)) {
      return Typing.call("json_parse", List.of(text));
    }
    if (type.is(Kind.BIGINT) && node.getValue().matches("-?[1-9]\\d{0,17}|0")) {
      return new Literal(type, node.getValue());
    }
    return type.is(Kind.DATE)
        ? TemporalLiterals.date(node.getValue()).orElseGet(() -> Exprs.cast(text, type))
        : Typing.cast(text, type, false);
  }

  /** Negates a number where that cannot overflow. */
  static Optional<Expr> negated(Expr value) {
    if (!(value instanceof Literal literal)
        || literal.text() == null
        || literal.text().startsWith("-")) {
      return Optional.empty();
    }
    Type type = literal.type();
    if (type.is(Kind.DOUBLE)) {
      return Optional.of(new Literal(type, "-" + literal.text()));
    }
    return type.isIntegral() || type.is(Kind.DECIMAL)
        ? Optional.of(new Literal(type, new BigDecimal(literal.text()).negate().toPlainString()))
        : Optional.empty();
  }
}
