package dev.stretto.launcher.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.stretto.model.settings.DispatchSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays a conf file, then single settings, over the defaults. */
public final class SettingsBuilder {
  private final ObjectMapper mapper = SettingsMapper.create();
  private final ObjectNode tree = mapper.valueToTree(Settings.defaults());

  SettingsBuilder() {}

  public SettingsBuilder file(Path conf) {
    try {
      JsonNode content =
          new YAMLMapper()
              .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
              .readTree(Files.readAllBytes(conf));
      if (content.isValueNode() || content.isArray()) {
        throw new StartupException(conf + ": expected lines of 'name: value'");
      }
      merge(tree, content);
      return this;
    } catch (JsonProcessingException e) {
      throw new StartupException(
          conf
              + ", line "
              + e.getLocation().getLineNr()
              + ": "
              + e.getOriginalMessage()
                  .replaceAll("(?m)^\\s.*$", "")
                  .strip()
                  .replaceAll("\\s+", " "));
    } catch (IOException e) {
      throw StartupException.unreadable(conf, e);
    }
  }

  /**
   * @param name as in the conf file, with dots between its levels: {@code http.port}
   * @param value null changes nothing
   */
  public SettingsBuilder set(String name, @Nullable Object value) {
    if (value != null) {
      ObjectNode change = mapper.createObjectNode();
      int last = name.lastIndexOf('.');
      ObjectNode parent =
          last < 0 ? change : change.withObject("/" + name.substring(0, last).replace('.', '/'));
      parent.set(name.substring(last + 1), mapper.valueToTree(value));
      merge(tree, change);
    }
    return this;
  }

  /** Makes a node that joins no cluster and listens only on the socket, whatever was set before. */
  public SettingsBuilder privateTo(Path socket) {
    tree.set("cluster", mapper.valueToTree(ClusterSettings.defaults()));
    tree.withObject("/http").remove(List.of("tls", "password_file"));
    return set("http.host", DispatchSettings.defaults().host()).set("http.socket", socket);
  }

  public Settings build() {
    if (tree.hasNonNull("data") && !tree.path("http").hasNonNull("default_catalog")) {
      set("http.default_catalog", Settings.DATA_CATALOG)
          .set("http.default_schema", Settings.DATA_SCHEMA);
    }
    try {
      return mapper.treeToValue(tree, Settings.class);
    } catch (UnrecognizedPropertyException e) {
      throw new StartupException(
          "Unknown setting "
              + nameIn(e)
              + "; expected one of "
              + e.getKnownPropertyIds().stream()
                  .map(String::valueOf)
                  .sorted()
                  .collect(Collectors.joining(", ")));
    } catch (JsonMappingException e) {
      throw new StartupException("Bad setting " + nameIn(e) + ": " + reason(e));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A name with no value, such as a section whose lines are all commented out, keeps its default.
   */
  private static void merge(ObjectNode base, JsonNode changes) {
    changes
        .properties()
        .forEach(
            change -> {
              if (base.get(change.getKey()) instanceof ObjectNode section
                  && change.getValue().isObject()) {
                merge(section, change.getValue());
              } else if (!change.getValue().isNull()) {
                base.set(change.getKey(), change.getValue());
              }
            });
  }

  private static String nameIn(JsonMappingException e) {
    return e.getPath().stream()
        .map(JsonMappingException.Reference::getFieldName)
        .filter(Objects::nonNull)
        .collect(Collectors.joining("."));
  }

  private static String reason(JsonMappingException e) {
    if (e.getCause() != null) {
      return String.valueOf(e.getCause().getMessage());
    }
    if (e instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      String expected =
          "expected "
              + (mismatch.getTargetType().isRecord()
                  ? "a section"
                  : "a value of type "
                      + mismatch.getTargetType().getSimpleName().toLowerCase(Locale.ROOT));
      return e instanceof InvalidFormatException format
          ? expected + ", but got '" + format.getValue() + "'"
          : expected;
    }
    return e.getOriginalMessage();
  }
}
