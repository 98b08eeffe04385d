package dev.stretto.engine.instance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder that only this user can enter. The process holds a lock on a file in it for as long as
 * it lives, so a folder whose lock can be taken was left by a crash.
 */
final class SpillFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SpillFolder.class);
  private static final String PREFIX = "stretto-spill-";
  private static final String LOCK = "lock";

  /** Closing any channel to a file drops the process's lock on it, so these are never probed. */
  private static final Set<Path> OURS = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private SpillFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes a folder in the parent, and clears those that dead processes left there. */
  static synchronized SpillFolder create(Path parent) throws IOException {
    Path realParent = Files.createDirectories(parent).toRealPath();
    Path path = Files.createTempDirectory(realParent, PREFIX);
    OURS.add(path);
    // The lock file gets its name only once it is locked, or another start could take it first.
    Path unnamed = path.resolve("starting");
    FileChannel lock =
        FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    lock.lock();
    Files.move(unnamed, path.resolve(LOCK));
    UserPrincipal user = Files.getOwner(path);
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(realParent, PREFIX + "*")) {
      folders.forEach(folder -> clearIfAbandoned(folder, user));
    }
    return new SpillFolder(path, lock);
  }

  Path path() {
    return path;
  }

  private static void clearIfAbandoned(Path folder, UserPrincipal user) {
    try {
      if (OURS.contains(folder)
          || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          || !Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(user)) {
        return;
      }
      try (FileChannel probe = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
        if (probe.tryLock() != null) {
          delete(folder);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Left {} alone: {}", folder, e.toString());
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  @Override
  public void close() {
    try (lock) {
      if (Files.exists(path)) {
        delete(path);
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Could not remove the spill folder {}: {}", path, e.toString());
    }
    OURS.remove(path);
  }
}
