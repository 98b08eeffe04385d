package dev.stretto.catalog;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Where the user keeps what can be worked out again. The launcher script uses the same folder. */
public final class CacheFolder {
  private CacheFolder() {}

  /** Fails if the user has none that can be made. */
  public static Path create() throws IOException {
    String cache = Strings.nullToEmpty(System.getenv("XDG_CACHE_HOME"));
    String home =
        Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    Path folder = (cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache)).resolve("stretto");
    if (!folder.isAbsolute()) {
      throw new IOException("The user has no home folder");
    }
    return Files.createDirectories(folder);
  }
}
