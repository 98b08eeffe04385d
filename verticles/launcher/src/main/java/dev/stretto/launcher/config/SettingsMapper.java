package dev.stretto.launcher.config;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.stretto.model.session.Units;
import dev.stretto.model.settings.ByteSize;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/** How settings are spelt: names in snake case, and sizes and durations with their units. */
final class SettingsMapper {
  private SettingsMapper() {}

  static ObjectMapper create() {
    SimpleModule values = new SimpleModule();
    spell(values, Duration.class, duration -> duration.toMillis() + "ms", Units::parseDuration);
    spell(values, ByteSize.class, size -> size.bytes() + "B", ByteSize::of);
    spell(values, Path.class, Path::toString, text -> Path.of(text).toAbsolutePath().normalize());
    return JsonMapper.builder()
        .addModule(values)
        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .build();
  }

  private static <T> void spell(
      SimpleModule module, Class<T> type, Function<T, String> print, Function<String, T> parse) {
    module.addSerializer(
        type,
        new JsonSerializer<>() {
          @Override
          public void serialize(T value, JsonGenerator json, SerializerProvider provider)
              throws IOException {
            json.writeString(print.apply(value));
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return parse.apply(context.readValue(json, String.class));
          }
        });
  }
}
