package dev.stretto.model.session;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A setting that a client can change for its own queries. */
public record SessionProperty<T>(
    String name, Type type, String defaultText, Function<String, T> parser, String description) {
  public T valueIn(Map<String, String> properties) {
    try {
      return parser.apply(properties.getOrDefault(name, defaultText));
    } catch (IllegalArgumentException e) {
      throw new StrettoException(
          ErrorCode.INVALID_SESSION_PROPERTY, name + " is invalid: " + e.getMessage());
    }
  }

  static SessionProperty<Boolean> flag(String name, boolean initial, String description) {
    return new SessionProperty<>(
        name,
        Type.BOOLEAN,
        Boolean.toString(initial),
        text -> oneOf(List.of(true, false), text),
        description);
  }

  static SessionProperty<Integer> count(String name, int initial, int least, String description) {
    return new SessionProperty<>(
        name, Type.INTEGER, Integer.toString(initial), text -> atLeast(least, text), description);
  }

  static <E extends Enum<E>> SessionProperty<E> choice(String name, E initial, String description) {
    List<E> choices = List.of(initial.getDeclaringClass().getEnumConstants());
    return new SessionProperty<>(
        name, Type.VARCHAR, initial.toString(), text -> oneOf(choices, text), description);
  }

  static SessionProperty<Long> size(String name, String initial, String description) {
    return new SessionProperty<>(name, Type.VARCHAR, initial, Units::parseBytes, description);
  }

  static SessionProperty<Duration> duration(String name, String initial, String description) {
    return new SessionProperty<>(name, Type.VARCHAR, initial, Units::parseDuration, description);
  }

  private static <T> T oneOf(List<T> choices, String text) {
    return choices.stream()
        .filter(choice -> choice.toString().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "expected one of " + choices + ", but got '" + text + "'"));
  }

  private static int atLeast(int least, String text) {
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
      throw new IllegalArgumentException(
          "expected a whole number from " + least + " up, but got '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
