package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.engine.type.SqlText;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What has been seen at one place in a table's JSON objects. Objects become rows and arrays stay
 * arrays; a place that has values of several kinds becomes varchar, with their JSON text.
 */
@JsonAutoDetect(fieldVisibility = Visibility.ANY, isGetterVisibility = Visibility.NONE)
final class JsonValues {
  private static final int MAX_COLUMNS = 10_000;

  /** An object with more keys than this is a dictionary, not a record. */
  private static final int MAX_FIELDS = 200;

  private static final int MAX_DEPTH = 20;

  /** A string stays a string unless it is a date or a timestamp. */
  private static final Set<Spelling> OF_STRINGS =
      EnumSet.range(Spelling.YEAR_FIRST, Spelling.INSTANT);

  private static final Set<Spelling> OF_LITERALS =
      EnumSet.of(Spelling.BOOLEAN, Spelling.INTEGER, Spelling.POINT);

  final Map<String, JsonValues> fields = new LinkedHashMap<>();
  final Evidence scalars = new Evidence();
  private @Nullable JsonValues elements;
  private boolean objects;
  private boolean opaque;

  /** Reads the value at which the parser stands. */
  void add(DataFile file, JsonParser parser, int line, int depth) throws IOException {
    JsonToken token = parser.currentToken();
    opaque |= depth > MAX_DEPTH;
    if (opaque) {
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      objects = true;
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        JsonValues field = field(parser.currentName());
        parser.nextToken();
        field.add(file, parser, line, depth + 1);
        if (depth == 0 && fields.size() > MAX_COLUMNS) {
          throw file.bad(line, "its rows have more than " + MAX_COLUMNS + " different keys");
        }
      }
      opaque = depth > 0 && fields.size() > MAX_FIELDS;
    } else if (token == JsonToken.START_ARRAY) {
      JsonValues element = elements();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        element.add(file, parser, line, depth + 1);
      }
    } else if (token != JsonToken.VALUE_NULL) {
      addScalar(parser, line);
    }
  }

  private void addScalar(JsonParser parser, int line) throws IOException {
    boolean string = parser.currentToken() == JsonToken.VALUE_STRING;
    char[] text = parser.getTextCharacters();
    int start = parser.getTextOffset();
    int end = start + parser.getTextLength();
    boolean usual = start < end && scalars.addIfUsual(text, start, end);
    if (!string || usual || !Evidence.isNull(parser.getText())) {
      scalars.spellings.retainAll(string ? OF_STRINGS : OF_LITERALS);
    }
    if (!usual) {
      scalars.castable &= start < end;
      scalars.add(parser.getText(), line);
    }
  }

  private JsonValues field(String key) {
    return fields.computeIfAbsent(key, unseen -> new JsonValues());
  }

  private JsonValues elements() {
    if (elements == null) {
      elements = new JsonValues();
    }
    return elements;
  }

  void finish(boolean whole) {
    scalars.finish(whole);
    fields.values().forEach(field -> field.finish(whole));
    if (elements != null) {
      elements.finish(whole);
    }
  }

  void add(JsonValues other) {
    scalars.add(other.scalars);
    objects |= other.objects;
    opaque |= other.opaque;
    other.fields.forEach((key, values) -> field(key).add(values));
    if (other.elements != null) {
      elements().add(other.elements);
    }
  }

  /** Two keys that differ only in case, which neither SQL nor DuckDB's reader can tell apart. */
  Optional<String> clash() {
    Map<String, String> folded = new HashMap<>();
    for (String key : fields.keySet()) {
      String other = folded.put(key.toLowerCase(Locale.ROOT), key);
      if (other != null) {
        return Optional.of("\"" + other + "\" and \"" + key + "\"");
      }
    }
    return Optional.empty();
  }

  /** The value under a row's key, or a part of that value. */
  Stored stored(String key, Conventions conventions) {
    String column = key.toLowerCase(Locale.ROOT);
    boolean plain =
        !opaque
            && scalars.values == 0
            && !scalars.sawMarker
            && conventions.options().forced(column) == null;
    if (plain && elements != null && !objects) {
      return Stored.array(key, elements.stored(key, conventions));
    }
    if (plain && elements == null && isRecord()) {
      return Stored.row(
          key,
          fields.entrySet().stream()
              .map(field -> field.getValue().stored(key, conventions).named(field.getKey()))
              .toList());
    }
    Evidence evidence = scalars;
    if (opaque || objects || elements != null) {
      evidence = new Evidence();
    }
    return conventions.choose(column, key, evidence, false).named(key);
  }

  private boolean isRecord() {
    return !fields.isEmpty()
        && fields.size() <= MAX_FIELDS
        && clash().isEmpty()
        && fields.keySet().stream().noneMatch(key -> key.isEmpty() || key.indexOf(0) >= 0);
  }

  /** The type that DuckDB's reader is asked for, in which every scalar is text. */
  static String readerType(Stored stored) {
    return switch (stored.type().kind()) {
      case ARRAY -> readerType(stored.children().get(0)) + "[]";
      case ROW ->
          stored.children().stream()
              .map(field -> SqlText.identifier(field.name()) + " " + readerType(field))
              .collect(Collectors.joining(", ", "STRUCT(", ")"));
      default -> "VARCHAR";
    };
  }
}
