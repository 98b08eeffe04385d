package dev.stretto.dispatch.status;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.stretto.model.message.Json;
import io.vertx.core.json.JsonObject;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that is built only if someone reads it, so that unread events cost next to nothing.
 */
final class LazyJson extends JsonObject {
  private static final TypeReference<Map<String, Object>> FIELDS = new TypeReference<>() {};

  private final Fields fields;

  /** The source is an immutable record. */
  LazyJson(Object source) {
    this(new Fields(source));
  }

  private LazyJson(Fields fields) {
    super(fields);
    this.fields = fields;
  }

  /** A record as plain maps, lists, strings and numbers. */
  static Map<String, Object> fieldsOf(Object record) {
    return Json.MAPPER.convertValue(record, FIELDS);
  }

  /** The bus copies an event for each consumer. */
  @Override
  public JsonObject copy() {
    return fields.built == null ? new LazyJson(fields.source) : super.copy();
  }

  private static final class Fields extends AbstractMap<String, Object> {
    private final Object source;
    private volatile @Nullable Map<String, Object> built;

    Fields(Object source) {
      this.source = source;
    }

    private Map<String, Object> map() {
      Map<String, Object> map = built;
      if (map == null) {
        map = fieldsOf(source);
        built = map;
      }
      return map;
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
      return map().entrySet();
    }

    @Override
    public @Nullable Object put(String key, Object value) {
      return map().put(key, value);
    }
  }
}
