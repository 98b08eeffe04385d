package dev.stretto.engine.function.library.eval;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.InvalidJsonException;
import com.jayway.jsonpath.InvalidPathException;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.spi.json.JacksonJsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds values by JSON path. A path of plain keys and indexes is followed in one pass that stops at
 * the value; wildcards, slices and filters are left to Jayway's JsonPath.
 */
public final class JsonPaths {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.([\\p{L}\\p{Nd}_:]+)|\\[([\\p{L}\\p{Nd}_]+)]|\\[\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"]");
  private static final Function<String, Finder> COMPILED = Arguments.cached(JsonPaths::compile);

  private JsonPaths() {}

  private interface Finder {
    <T> @Nullable T find(String json, JsonText.Reader<T> reader);
  }

  public static @Nullable String extract(String json, String path) {
    return COMPILED.apply(path).find(json, JsonText::copy);
  }

  public static @Nullable String extractScalar(String json, String path) {
    return COMPILED.apply(path).find(json, JsonParser::getValueAsString);
  }

  public static @Nullable Long size(String json, String path) {
    return COMPILED.apply(path).find(json, JsonText::size);
  }

  private static Finder compile(String path) {
    List<String> steps = new ArrayList<>();
    int position = 1;
    Matcher step = STEP.matcher(path);
    while (position < path.length() && step.region(position, path.length()).lookingAt()) {
      steps.add(
          step.group(3) == null
              ? Objects.requireNonNullElse(step.group(1), step.group(2))
              : step.group(3).replaceAll("\\\\(.)", "$1"));
      position = step.end();
    }
    if (path.startsWith("$") && position == path.length()) {
      return new Steps(steps);
    }
    try {
      return new Query(JsonPath.compile(path));
    } catch (InvalidPathException | IllegalArgumentException e) {
      throw Arguments.invalid("Invalid JSON path: '" + path + "'");
    }
  }

  private record Steps(List<String> steps) implements Finder {
    @Override
    public <T> @Nullable T find(String json, JsonText.Reader<T> reader) {
      return JsonText.read(
          json,
          parser -> {
            for (String step : steps) {
              if (!enter(parser, step)) {
                return null;
              }
            }
            return reader.read(parser);
          });
    }

    private static boolean enter(JsonParser parser, String step) throws IOException {
      if (!parser.currentToken().isStructStart()) {
        return false;
      }
      for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
        boolean keyed = parser.hasToken(JsonToken.FIELD_NAME);
        String name = keyed ? parser.currentName() : Integer.toString(index);
        if (keyed) {
          parser.nextToken();
        }
        if (name.equals(step)) {
          return true;
        }
        parser.skipChildren();
      }
      return false;
    }
  }

  private record Query(JsonPath path) implements Finder {
    private static final Configuration JACKSON =
        Configuration.builder()
            .jsonProvider(new JacksonJsonNodeJsonProvider())
            .mappingProvider(new JacksonMappingProvider())
            .build();

    @Override
    public <T> @Nullable T find(String json, JsonText.Reader<T> reader) {
      try {
        Object found = path.read(JACKSON.jsonProvider().parse(json), JACKSON);
        return JsonText.read(JsonText.write(found), reader);
      } catch (InvalidJsonException | InvalidPathException absent) {
        return null;
      } catch (JsonPathException e) {
        throw Arguments.invalid(e);
      }
    }
  }
}
