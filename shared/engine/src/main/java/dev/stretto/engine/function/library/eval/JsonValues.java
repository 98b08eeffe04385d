package dev.stretto.engine.function.library.eval;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Casts from JSON, one level at a time: a container is taken apart into its members' texts. JSON's
 * null becomes SQL's.
 */
public final class JsonValues {
  private JsonValues() {}

  public static @Nullable String toVarchar(String json) {
    return scalar(
        json,
        "varchar",
        parser ->
            parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
                ? Double.toString(parser.getDoubleValue())
                : parser.getText());
  }

  public static @Nullable Boolean toBoolean(String json) {
    return scalar(
        json,
        "boolean",
        parser ->
            parser.currentToken().isNumeric()
                ? parser.getDoubleValue() != 0
                : switch (parser.getText().toLowerCase(Locale.ROOT)) {
                  case "true", "t", "1" -> true;
                  case "false", "f", "0" -> false;
                  default -> throw new IllegalArgumentException();
                });
  }

  public static @Nullable Long toInteger(String json, String type, long bits) {
    return scalar(
        json,
        type,
        parser -> {
          long value =
              parser.hasToken(JsonToken.VALUE_STRING)
                  ? Long.parseLong(parser.getText().trim())
                  : number(parser).setScale(0, RoundingMode.HALF_UP).longValueExact();
          long excess = value >> (bits - 1);
          if (excess != 0 && excess != -1) {
            throw new ArithmeticException();
          }
          return value;
        });
  }

  public static @Nullable Double toDouble(String json) {
    return scalar(
        json,
        "double",
        parser ->
            parser.currentToken().isBoolean()
                ? number(parser).doubleValue()
                : Double.parseDouble(parser.getText()));
  }

  public static @Nullable String toDecimal(String json, long precision, long scale) {
    return scalar(
        json,
        "decimal(" + precision + "," + scale + ")",
        parser -> {
          BigDecimal value = number(parser).setScale((int) scale, RoundingMode.HALF_UP);
          if (value.precision() > precision) {
            throw new ArithmeticException();
          }
          return value.toPlainString();
        });
  }

  public static @Nullable List<String> elements(String json, String type) {
    return cast(json, type, parser -> members(parser, JsonToken.START_ARRAY));
  }

  /** Keys, as JSON strings, and values in turn. */
  public static @Nullable List<String> entries(String json, String type) {
    return cast(json, type, parser -> members(parser, JsonToken.START_OBJECT));
  }

  /**
   * A row's fields, from an array by position or from an object by name in any case; empty if
   * absent.
   */
  public static @Nullable List<String> fields(String json, String type, String namesAsJson) {
    return cast(
        json,
        type,
        parser -> {
          List<String> names = List.of(JsonText.argument(namesAsJson, String[].class));
          List<String> fields =
              parser.isExpectedStartArrayToken()
                  ? members(parser, JsonToken.START_ARRAY)
                  : byName(members(parser, JsonToken.START_OBJECT), names);
          if (fields.size() != names.size()) {
            throw new IllegalArgumentException();
          }
          return fields;
        });
  }

  private static List<String> byName(List<String> entries, List<String> names) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < entries.size(); i += 2) {
      String name = Objects.requireNonNull(toVarchar(entries.get(i))).toLowerCase(Locale.ROOT);
      if (values.put(name, entries.get(i + 1)) != null && names.contains(name)) {
        throw Arguments.invalidCast("Cannot cast to row. Duplicate field: " + name);
      }
    }
    return names.stream().map(name -> values.getOrDefault(name, "")).toList();
  }

  private static List<String> members(JsonParser parser, JsonToken start) throws IOException {
    if (!parser.hasToken(start)) {
      throw new IllegalArgumentException();
    }
    List<String> members = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      members.add(
          parser.hasToken(JsonToken.FIELD_NAME)
              ? JsonText.quote(parser.currentName())
              : JsonText.copyExactly(parser));
    }
    if (parser.nextToken() != null) {
      throw new IllegalArgumentException();
    }
    return members;
  }

  private static BigDecimal number(JsonParser parser) throws IOException {
    if (parser.currentToken().isBoolean()) {
      return parser.getBooleanValue() ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    BigDecimal number = new BigDecimal(parser.getText());
    // Rescaling takes time in proportion to the exponent, which the text sets freely.
    if (Math.abs((long) number.scale()) > 1_000) {
      throw new ArithmeticException();
    }
    return number;
  }

  private static <T> @Nullable T scalar(String json, String type, JsonText.Reader<T> reader) {
    return cast(
        json,
        type,
        parser -> {
          if (parser.currentToken().isStructStart()) {
            throw new IllegalArgumentException();
          }
          return reader.read(parser);
        });
  }

  private static <T> @Nullable T cast(String json, String type, JsonText.Reader<T> reader) {
    try (JsonParser parser = JsonText.MAPPER.createParser(json)) {
      JsonToken first = parser.nextToken();
      if (first == null) {
        throw new IllegalArgumentException();
      }
      return first == JsonToken.VALUE_NULL ? null : reader.read(parser);
    } catch (IOException | IllegalArgumentException | ArithmeticException e) {
      throw Arguments.invalidCast("Cannot cast '" + json + "' to " + type);
    }
  }
}
