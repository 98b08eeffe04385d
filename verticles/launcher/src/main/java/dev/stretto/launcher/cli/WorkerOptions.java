package dev.stretto.launcher.cli;

import dev.stretto.launcher.config.SettingsBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the nodes that run tasks. */
final class WorkerOptions {
  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many tasks compute at once. Default: the number of cores.")
  private @Nullable Integer slots;

  SettingsBuilder applyTo(SettingsBuilder builder) {
    return builder.set("worker.slots", slots);
  }
}
