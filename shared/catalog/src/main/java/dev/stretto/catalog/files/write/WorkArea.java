package dev.stretto.catalog.files.write;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.stretto.catalog.files.folder.HiveNames;
import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.folder.SchemaFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A schema's private folder: the lock under which its tables change, and a folder for each write in
 * progress. A write's coordinator holds a lock beside that folder. The system frees it if the
 * process dies, which is how the next writer knows what to clear away.
 */
final class WorkArea {
  private static final Logger LOG = LoggerFactory.getLogger(WorkArea.class);
  private static final String CLAIM = ".lock";

  // File locks belong to the process, and closing any channel to a file drops them all.
  private static final Map<Path, Object> MONITORS = new ConcurrentHashMap<>();
  private static final Map<Path, FileChannel> CLAIMS = new ConcurrentHashMap<>();

  interface Change {
    void run() throws IOException;
  }

  private final Path schema;
  private final Path writes;

  /** The path must be real, so that each folder has one monitor. */
  WorkArea(Path schema) {
    this.schema = schema;
    this.writes = privateFolder(schema).resolve("writes-v1");
  }

  static Path privateFolder(Path schema) {
    return schema.resolve(".stretto");
  }

  /** Runs the change while no other thread or process changes the schema. */
  void exclusively(Change change) {
    synchronized (MONITORS.computeIfAbsent(schema, unseen -> new Object())) {
      try {
        Listing.follow(Files.createDirectories(writes), schema);
        try (FileChannel lock = open(privateFolder(schema).resolve("lock"))) {
          lock.lock();
          clearDeadWrites();
          change.run();
        }
      } catch (IOException e) {
        throw SchemaFolder.failure("write to", schema, e);
      }
    }
  }

  /** Clears away dead writes, if there are any writes at all. */
  void recover() {
    String[] names = writes.toFile().list();
    if (names != null && names.length > 0) {
      exclusively(() -> {});
    }
  }

  Path folder(String write) {
    return writes.resolve(HiveNames.escape(write));
  }

  /** Makes a write's folder. Only under {@link #exclusively}. */
  Path claim(String write) throws IOException {
    Path folder = Files.createDirectory(folder(write));
    FileChannel claim = open(claimOf(folder));
    claim.lock();
    CLAIMS.put(folder, claim);
    return folder;
  }

  boolean isClaimed(String write) {
    return CLAIMS.containsKey(folder(write));
  }

  /** Notes that the table is about to get files, which must go again unless they are committed. */
  void touching(String write, Path table) throws IOException {
    Files.writeString(
        folder(write).resolve("table"),
        table.getFileName().toString(),
        StandardOpenOption.CREATE,
        StandardOpenOption.SYNC);
    JsonFiles.sync(folder(write));
  }

  /** Ends a write, and removes what it has not committed. Only under {@link #exclusively}. */
  void release(String write) throws IOException {
    FileChannel claim = CLAIMS.remove(folder(write));
    if (claim != null) {
      claim.close();
    }
    clear(folder(write));
  }

  private void clearDeadWrites() throws IOException {
    for (String name : Listing.names(writes)) {
      Path folder = writes.resolve(name);
      if (!name.endsWith(CLAIM) && !CLAIMS.containsKey(folder)) {
        try (FileChannel claim = open(claimOf(folder))) {
          if (claim.tryLock() != null) {
            clear(folder);
          }
        }
      }
    }
  }

  private void clear(Path folder) throws IOException {
    Path note = folder.resolve("table");
    if (Files.isRegularFile(note)) {
      rollBack(schema.resolve(Files.readString(note)));
    }
    try {
      Files.deleteIfExists(claimOf(folder));
      if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException stillWritten) {
      LOG.debug("Left {} for the next write to clear", folder, stillWritten);
    }
  }

  /** Deletes the table's files of a commit that never finished. */
  void rollBack(Path table) throws IOException {
    Optional<Manifest> manifest = Manifest.read(table);
    if (manifest.isPresent()) {
      try (Stream<Path> files = Files.walk(Listing.follow(table, schema))) {
        for (Path file :
            files
                .filter(each -> manifest.get().isUncommitted(each.getFileName().toString()))
                .toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static Path claimOf(Path folder) {
    return folder.resolveSibling(folder.getFileName() + CLAIM);
  }

  private static FileChannel open(Path file) throws IOException {
    return FileChannel.open(
        file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }
}
