package dev.stretto.engine.function.library.eval;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON text. A value of type json is compact text, so equal text is equality. */
public final class JsonText {
  static final ObjectMapper MAPPER =
      new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  private JsonText() {}

  /** Reads from a parser that stands on a value's first token. */
  interface Reader<T> {
    @Nullable T read(JsonParser parser) throws IOException;
  }

  /** The text with no spaces, and each object's keys in order. */
  public static String canonical(String json) {
    try (JsonParser parser = MAPPER.createParser(json)) {
      String text = write(MAPPER.readValue(parser, Object.class));
      // As in Presto, what follows must start well but is left out.
      parser.nextToken();
      return text;
    } catch (IOException e) {
      throw Arguments.invalid("Cannot convert '" + json + "' to JSON");
    }
  }

  /** Reads the JSON in which SQL passes a list to a Java function. */
  static <T> T argument(String json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String quote(String text) {
    return write(text);
  }

  public static boolean isScalar(String json) {
    try {
      var tree =
          MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(json);
      Arguments.require(!tree.isMissingNode(), "Invalid JSON value: " + json);
      return tree.isValueNode();
    } catch (IOException e) {
      throw Arguments.invalid("Invalid JSON value: " + json);
    }
  }

  public static @Nullable Long arrayLength(String json) {
    return read(json, parser -> parser.isExpectedStartArrayToken() ? size(parser) : null);
  }

  public static @Nullable String arrayGet(String json, long index) {
    return read(
        json,
        parser -> {
          if (!parser.isExpectedStartArrayToken()) {
            return null;
          }
          List<@Nullable String> seen = new ArrayList<>();
          while ((index < 0 || seen.size() <= index) && parser.nextToken() != JsonToken.END_ARRAY) {
            seen.add(
                parser.currentToken().isStructStart() ? copy(parser) : parser.getValueAsString());
          }
          long at = index < 0 ? seen.size() + index : index;
          return at >= 0 && at < seen.size() ? seen.get((int) at) : null;
        });
  }

  public static @Nullable Boolean containsText(String json, String value) {
    return contains(json, at -> at.hasToken(JsonToken.VALUE_STRING) && at.getText().equals(value));
  }

  public static @Nullable Boolean containsInteger(String json, long value) {
    return contains(
        json,
        at -> at.hasToken(JsonToken.VALUE_NUMBER_INT) && at.getText().equals(Long.toString(value)));
  }

  public static @Nullable Boolean containsDouble(String json, double value) {
    if (!Double.isFinite(value)) {
      return false;
    }
    return contains(
        json, at -> at.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && at.getDoubleValue() == value);
  }

  public static @Nullable Boolean containsBoolean(String json, boolean value) {
    return contains(json, at -> at.hasToken(value ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE));
  }

  private static @Nullable Boolean contains(String json, Reader<Boolean> matches) {
    return read(
        json,
        parser -> {
          if (!parser.isExpectedStartArrayToken()) {
            return null;
          }
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (Boolean.TRUE.equals(matches.read(parser))) {
              return true;
            }
            parser.skipChildren();
          }
          return false;
        });
  }

  /** What the reader finds, or null if the text is malformed as far as it reads. */
  static <T> @Nullable T read(String json, Reader<T> reader) {
    try (JsonParser parser = MAPPER.createParser(json)) {
      return parser.nextToken() == null ? null : reader.read(parser);
    } catch (IOException malformed) {
      return null;
    }
  }

  /** The number of an object's or array's members; zero for a scalar. */
  static Long size(JsonParser parser) throws IOException {
    long size = 0;
    if (parser.currentToken().isStructStart()) {
      while (!parser.nextToken().isStructEnd()) {
        size += parser.hasToken(JsonToken.FIELD_NAME) ? 0 : 1;
        parser.skipChildren();
      }
    }
    return size;
  }

  /** The current value as compact text, with its keys in their own order. */
  static String copy(JsonParser parser) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator generator = MAPPER.createGenerator(bytes)) {
      generator.copyCurrentStructure(parser);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** The text with no spaces, and with its keys and characters as they are. */
  public static @Nullable String compact(String json) {
    return read(
        json,
        parser -> {
          StringWriter text = new StringWriter();
          try (JsonGenerator generator = MAPPER.createGenerator(text)) {
            generator.copyCurrentStructure(parser);
          }
          return text.toString();
        });
  }

  /** As {@link #copy}, with every digit of the numbers. */
  static String copyExactly(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = MAPPER.createGenerator(text)) {
      do {
        if (parser.currentToken().isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
      } while (!generator.getOutputContext().inRoot() && parser.nextToken() != null);
    }
    return text.toString();
  }

  /** Goes through bytes, as Presto does, which escapes characters beyond 16 bits. */
  public static String write(@Nullable Object value) {
    try {
      return new String(MAPPER.writeValueAsBytes(value), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
