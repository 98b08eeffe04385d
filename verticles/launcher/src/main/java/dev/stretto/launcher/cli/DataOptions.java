package dev.stretto.launcher.cli;

import dev.stretto.launcher.config.SettingsBuilder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that serve one folder. */
final class DataOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Serve each file or folder in DIR as a table of files.default.")
  private @Nullable Path data;

  @Option(names = "--writable", description = "Let queries create, fill and drop tables in DIR.")
  private @Nullable Boolean writable;

  boolean given() {
    return data != null || writable != null;
  }

  SettingsBuilder applyTo(SettingsBuilder builder) {
    return builder.set("data", data).set("writable", writable);
  }
}
