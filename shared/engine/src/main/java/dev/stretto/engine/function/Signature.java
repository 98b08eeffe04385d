package dev.stretto.engine.function;

import dev.stretto.model.type.Type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One overload's parameters and result.
 *
 * @param variadic whether the last parameter stands for one or more
 */
record Signature(List<TypePattern> parameters, boolean variadic, TypePattern result) {
  private static final Pattern CHOICE =
      Pattern.compile("([A-Z]):(?!orderable|comparable)([a-z_|]+)");
  private static final Pattern TOKEN = Pattern.compile("[\\w:]+|->|\\.\\.\\.|[(),]");

  /** Reads the notation that {@link Chapter} describes, giving one signature for each choice. */
  static List<Signature> parse(String text) {
    Matcher choice = CHOICE.matcher(text);
    if (!choice.find()) {
      return List.of(new Parser(text).signature());
    }
    String kinds =
        choice
            .group(2)
            .replace("integral", "tinyint|smallint|integer|bigint")
            .replace("floating", "real|double");
    Matcher uses = Pattern.compile("\\b" + choice.group(1) + "\\b(:[a-z_|]+)?").matcher(text);
    return Arrays.stream(kinds.split("\\|"))
        .flatMap(kind -> parse(uses.replaceAll(kind)).stream())
        .toList();
  }

  boolean takes(int arguments) {
    return variadic ? arguments >= parameters.size() : arguments == parameters.size();
  }

  TypePattern parameter(int position) {
    return parameters.get(Math.min(position, parameters.size() - 1));
  }

  String parameterText() {
    return parameters.stream().map(Object::toString).collect(Collectors.joining(", "));
  }

  private static final class Parser {
    private final String text;
    private final List<String> tokens;
    private int next;
    private boolean variadic;

    Parser(String text) {
      this.text = text;
      this.tokens = TOKEN.matcher(text).results().map(match -> match.group()).toList();
    }

    Signature signature() {
      TypePattern.Lambda whole = lambda();
      return new Signature(whole.parameters(), variadic, whole.result());
    }

    private TypePattern.Lambda lambda() {
      List<TypePattern> parameters = list(this::pattern);
      expect("->");
      return new TypePattern.Lambda(parameters, pattern());
    }

    private TypePattern pattern() {
      if (at("(")) {
        return lambda();
      }
      String word = tokens.get(next++);
      if (Character.isUpperCase(word.charAt(0))) {
        return new TypePattern.Variable(word.substring(0, 1), word.endsWith(":orderable"));
      }
      Kind kind = kind(word);
      if (!at("(")) {
        return new TypePattern.Named(kind, List.of(), List.of());
      }
      return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.ROW
          ? new TypePattern.Named(kind, List.of(), list(this::pattern))
          : new TypePattern.Named(kind, list(() -> tokens.get(next++)), List.of());
    }

    private static Kind kind(String word) {
      return switch (word) {
        case "timetz" -> Kind.TIME_WITH_TIME_ZONE;
        case "timestamptz" -> Kind.TIMESTAMP_WITH_TIME_ZONE;
        case "interval_ym" -> Kind.INTERVAL_YEAR_TO_MONTH;
        case "interval_ds" -> Kind.INTERVAL_DAY_TO_SECOND;
        default -> Kind.valueOf(word.toUpperCase(Locale.ROOT));
      };
    }

    private <T> List<T> list(Supplier<T> item) {
      List<T> items = new ArrayList<>();
      expect("(");
      while (!accept(")")) {
        items.add(item.get());
        variadic |= accept("...");
        accept(",");
      }
      return items;
    }

    private boolean at(String token) {
      return next < tokens.size() && tokens.get(next).equals(token);
    }

    private boolean accept(String token) {
      boolean found = at(token);
      next += found ? 1 : 0;
      return found;
    }

    private void expect(String token) {
      if (!accept(token)) {
        throw new IllegalArgumentException("Expected " + token + " in signature " + text);
      }
    }
  }
}
