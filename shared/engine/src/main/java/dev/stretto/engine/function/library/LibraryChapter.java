package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Declaration;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.JavaFunction;
import dev.stretto.engine.function.library.eval.JsonText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the library's chapters share. Java functions exchange only scalars with DuckDB, so bytes
 * cross as hex, and lists of strings as JSON.
 */
abstract class LibraryChapter extends Chapter {
  static final String NAN = "CAST('NaN' AS DOUBLE)";

  private static final Set<String> BINARY =
      Set.of("varbinary", "ipaddress", "ipprefix", "hyperloglog");

  private final Map<String, Integer> overloads = new HashMap<>();

  LibraryChapter(String title) {
    super(title);
  }

  /** Declares a function that Java computes. Its body may return bytes or a list of strings. */
  final Declaration computed(String header, JavaFunction.Body body) {
    int open = header.indexOf('(');
    int close = header.lastIndexOf(") -> ");
    String name = "java_" + header.substring(0, open).replace("$", "");
    String function = name + "_" + overloads.merge(name, 1, Integer::sum);
    String[] parameters = header.substring(open + 1, close).split(", ");
    String result = header.substring(close + ") -> ".length());
    List<String> carriers = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < parameters.length; i++) {
      carriers.add(carrier(parameters[i]));
      arguments.add(BINARY.contains(parameters[i]) ? "hex($" + i + ")" : "$" + i);
    }
    helper(function + "(" + String.join(", ", carriers) + ") -> " + carrier(result), body);
    String sql = function + "(" + String.join(", ", arguments) + ")";
    return scalar(
        header,
        BINARY.contains(result)
            ? "unhex(" + sql + ")"
            : result.startsWith("array") ? strings(sql) : sql);
  }

  /** Gives templates a Java function, whose body may return bytes or a list of strings. */
  final void helper(String header, JavaFunction.Body body) {
    java(header, arguments -> carried(body.apply(arguments)));
  }

  static byte[] bytes(JavaFunction.Arguments arguments, int position) {
    return HexFormat.of().parseHex(arguments.text(position));
  }

  /** SQL for the list that a Java function returned. */
  static String strings(String json) {
    return "from_json(" + json + ", '[\"VARCHAR\"]')";
  }

  /** SQL for a list of numbers as a Java function takes it; NULL if it has none. */
  static String joined(String numbers) {
    return "list_aggr(" + numbers + ", 'string_agg', ',')";
  }

  /** Distinct type variables for a header. */
  static List<String> typeVariables(int count) {
    return IntStream.range('A', 'A' + count).mapToObj(Character::toString).toList();
  }

  /** A varchar of this length, or of any if that is too long. */
  static Type boundedText(double length) {
    return Type.varchar((int) Math.min(Type.UNBOUNDED, length));
  }

  static double length(List<Type> parameters, int position) {
    return parameters.get(position).precision();
  }

  static String invalid(String message) {
    return fail(ErrorCode.INVALID_FUNCTION_ARGUMENT, message);
  }

  /** The SQL, or NULL if any argument is. */
  static String strict(Invocation call, String sql) {
    return "CASE WHEN " + present(call) + " THEN " + sql + " END";
  }

  /**
   * The SQL, unless the arguments are bad; as in Presto, a NULL among them wins over the error.
   * DuckDB folds the check away when it concerns only literals.
   */
  static String unless(Invocation call, String bad, String message, String sql) {
    return "CASE WHEN (%s) AND %s THEN %s ELSE %s END"
        .formatted(bad, present(call), invalid(message), sql);
  }

  static String choose(String condition, String then, String otherwise) {
    return "CASE WHEN " + condition + " THEN " + then + " ELSE " + otherwise + " END";
  }

  private static String present(Invocation call) {
    return IntStream.range(0, call.size())
        .filter(i -> !(call.argument(i) instanceof Expr.Lambda) && call.literal(i).isEmpty())
        .mapToObj(i -> "$" + i + " IS NOT NULL")
        .reduce((left, right) -> left + " AND " + right)
        .orElse("true");
  }

  private static String carrier(String type) {
    return switch (type) {
      case "boolean", "real", "double" -> type;
      case "integer", "bigint", "interval_ds" -> "bigint";
      default -> "varchar";
    };
  }

  private static @Nullable Object carried(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof List<?> list ? JsonText.write(list) : value;
  }
}
