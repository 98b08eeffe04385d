package dev.stretto.launcher.cli;

import dev.stretto.launcher.config.Settings;
import dev.stretto.launcher.config.SettingsBuilder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that can start a node. */
final class SettingsOptions {
  @Option(
      names = "--conf",
      paramLabel = "FILE",
      description = "A YAML file of settings; conf/ has examples. Flags override it.")
  private @Nullable Path conf;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Any one setting of the conf file, such as http.history=100.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description =
          "All that the node may use, such as 4GB. Default: half the machine's or container's.")
  private @Nullable String memory;

  boolean given() {
    return conf != null || !overrides.isEmpty();
  }

  SettingsBuilder builder() {
    SettingsBuilder builder = Settings.builder();
    if (conf != null) {
      builder.file(conf);
    }
    overrides.forEach(builder::set);
    return builder.set("worker.memory", memory);
  }
}
