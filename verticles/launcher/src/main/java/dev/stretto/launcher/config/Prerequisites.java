package dev.stretto.launcher.config;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a node needs of its process and machine, checked at its start and not by its first query.
 */
public final class Prerequisites {
  private Prerequisites() {}

  /** Arrow reads the addresses of direct buffers. */
  public static void checkJava() {
    if (!ByteBuffer.class.getModule().isOpen("java.nio", Prerequisites.class.getModule())) {
      throw new StartupException("Start Java with --add-opens=java.base/java.nio=ALL-UNNAMED");
    }
  }

  public static void checkSpillDirectory(Path folder) {
    folder.toFile().mkdirs();
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new StartupException(
          "worker.spill_directory: " + folder + " is not a folder that can be written");
    }
  }
}
