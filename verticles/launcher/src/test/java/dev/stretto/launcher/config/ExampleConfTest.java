package dev.stretto.launcher.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExampleConfTest {
  private static final Path CONF = Path.of("../../conf");

  @ParameterizedTest
  @ValueSource(strings = {"server.yaml", "coordinator.yaml", "worker.yaml"})
  void everyCommentedSettingExists(String name, @TempDir Path folder) throws IOException {
    String text = uncommented(Files.readString(CONF.resolve(name)));

    assertThat(load(folder, text)).isNotEqualTo(Settings.defaults());
  }

  @Test
  void theDefaultsShownAreTheRealOnes(@TempDir Path folder) throws IOException {
    String text =
        Files.readString(CONF.resolve("server.yaml"))
            .replaceAll("(?m)^.*# example.*$|^ *#   .*$", "");

    assertThat(load(folder, uncommented(text))).isEqualTo(Settings.defaults());
  }

  @Test
  void everySettingIsListed() throws IOException {
    JsonNode listed =
        new YAMLMapper().readTree(uncommented(Files.readString(CONF.resolve("server.yaml"))));
    JsonNode real = SettingsMapper.create().valueToTree(Settings.defaults());
    assertThat(real.properties())
        .allSatisfy(
            section -> {
              assertThat(listed.has(section.getKey())).as(section.getKey()).isTrue();
              assertThat(section.getValue().propertyStream().map(Map.Entry::getKey))
                  .allMatch(listed.get(section.getKey())::has);
            });
  }

  private static String uncommented(String text) {
    return text.replaceAll("(?m)^( *)# ( *[a-z_]+:)", "$1$2");
  }

  private static Settings load(Path folder, String text) throws IOException {
    return Settings.builder().file(Files.writeString(folder.resolve("conf.yaml"), text)).build();
  }
}
