package dev.stretto.planner.analysis;

import com.facebook.presto.common.InvalidTypeDefinitionException;
import com.facebook.presto.common.type.TypeSignature;
import com.facebook.presto.common.type.TypeSignatureParameter;
import com.facebook.presto.sql.tree.Node;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the types that casts and typed literals name. */
public final class TypeNames {
  private static final int MOST_DIGITS = 38;
  private static final int LONGEST_CHAR = 65_536;
  private static final Map<String, Kind> KINDS =
      Arrays.stream(Kind.values())
          .collect(Collectors.toMap(kind -> kind.sqlName().toLowerCase(Locale.ROOT), kind -> kind));
  private static final Set<String> PRESTO_ONLY =
      Set.of(
          "p4hyperloglog",
          "khyperloglog",
          "qdigest",
          "tdigest",
          "setdigest",
          "geometry",
          "sphericalgeography",
          "bingtile");

  private TypeNames() {}

  public static Type parse(String text, Node where) {
    try {
      return type(TypeSignature.parseTypeSignature(lowerCaseOutsideQuotes(text)));
    } catch (InvalidTypeDefinitionException e) {
      throw Errors.invalid(where, "Invalid type " + text + ": " + e.getMessage());
    } catch (IllegalArgumentException | IllegalStateException | ArithmeticException e) {
      throw Errors.invalid(where, "Unknown type: " + text);
    }
  }

  private static String lowerCaseOutsideQuotes(String text) {
    String[] parts = text.split("\"", -1);
    for (int i = 0; i < parts.length; i += 2) {
      parts[i] = parts[i].toLowerCase(Locale.ROOT);
    }
    return String.join("\"", parts);
  }

  private static Type type(TypeSignature signature) {
    String base = signature.getBase();
    if (PRESTO_ONLY.contains(base)) {
      throw new StrettoException(ErrorCode.NOT_SUPPORTED, "Type " + base + " is not supported");
    }
    Kind kind = base.equals("int") ? Kind.INTEGER : KINDS.get(base);
    List<TypeSignatureParameter> parameters = signature.getParameters();
    int most = kind == null ? -1 : mostParameters(kind);
    if (kind == null || parameters.size() > most) {
      throw new IllegalArgumentException(base);
    }
    return switch (kind) {
      case VARCHAR -> Type.varchar(number(parameters, 0, Type.UNBOUNDED, 0, Type.UNBOUNDED));
      case CHAR -> Type.fixedChar(number(parameters, 0, 1, 0, LONGEST_CHAR));
      case DECIMAL -> {
        int precision = number(parameters, 0, MOST_DIGITS, 1, MOST_DIGITS);
        yield Type.decimal(precision, number(parameters, 1, 0, 0, precision));
      }
      case ARRAY -> Type.array(field(parameters, 0).type());
      case MAP -> Type.map(field(parameters, 0).type(), field(parameters, 1).type());
      case ROW ->
          Type.row(
              IntStream.range(0, Math.max(1, parameters.size()))
                  .mapToObj(i -> field(parameters, i))
                  .toList());
      default -> Type.of(kind);
    };
  }

  private static int mostParameters(Kind kind) {
    return switch (kind) {
      case VARCHAR, CHAR, ARRAY -> 1;
      case DECIMAL, MAP -> 2;
      case ROW -> Integer.MAX_VALUE;
      default -> 0;
    };
  }

  private static int number(
      List<TypeSignatureParameter> parameters, int index, int missing, int least, int most) {
    if (index >= parameters.size()) {
      return missing;
    }
    long value = parameters.get(index).getLongLiteral();
    if (value < least || value > most) {
      throw new IllegalArgumentException("out of range: " + value);
    }
    return (int) value;
  }

  private static Type.Field field(List<TypeSignatureParameter> parameters, int index) {
    if (index >= parameters.size()) {
      throw new IllegalArgumentException("too few parameters");
    }
    TypeSignatureParameter parameter = parameters.get(index);
    return parameter.isNamedTypeSignature()
        ? new Type.Field(
            parameter.getNamedTypeSignature().getName().orElse(null),
            type(parameter.getNamedTypeSignature().getTypeSignature()))
        : new Type.Field(null, type(parameter.getTypeSignature()));
  }
}
