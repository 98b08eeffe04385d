package dev.stretto.engine.instance;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The process's DuckDB. One instance runs each statement on its caller's thread alone. A second,
 * opened when first needed, runs statements on all cores. They share one memory budget, and can
 * touch only the admitted folders and their spill folder. Methods may block.
 */
public final class Engine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  public interface Rows<T> {
    T read(ResultSet rows) throws SQLException;
  }

  private final long memoryBytes;
  private final Path spillParent;
  private final Set<Path> folders = new LinkedHashSet<>();
  private @Nullable SpillFolder spill;
  private @Nullable Instance narrow;
  private @Nullable Instance wide;
  private int instancesOpened;
  private int narrowLeases;
  private int wideLeases;
  private long wideShare;
  private boolean closed;

  public Engine(long memoryBytes, Path spillParent) {
    this.memoryBytes = memoryBytes;
    this.spillParent = spillParent;
  }

  /** Loads the native library and opens the instance on another thread. Does not block. */
  public void warmUp() {
    Thread thread = new Thread(this::openQuietly, "stretto-engine-start");
    thread.setDaemon(true);
    thread.start();
  }

  private void openQuietly() {
    try {
      query("SELECT 1", ResultSet::next);
    } catch (SQLException | StrettoException e) {
      LOG.debug("DuckDB did not start; the first task will say why", e);
    }
  }

  /**
   * Lets statements read and write in these folders too. A fence cannot be moved, so new folders
   * mean new instances, and the old ones close when their statements have ended.
   */
  public synchronized void admit(Collection<Path> more) {
    if (folders.addAll(more)) {
      retireInstances();
    }
  }

  /** The process's private folder for spill files. */
  public synchronized Path spillFolder() {
    if (closed) {
      throw new StrettoException(ErrorCode.SERVER_SHUTTING_DOWN, "The node is shutting down");
    }
    if (spill != null && !Files.isDirectory(spill.path())) {
      // Systems clear old files from their temporary folders, even under a running process.
      spill.close();
      spill = null;
      retireInstances();
    }
    if (spill == null) {
      try {
        spill = SpillFolder.create(spillParent);
      } catch (IOException e) {
        throw new StrettoException(
            ErrorCode.GENERIC_INTERNAL_ERROR,
            "Cannot make a spill folder in " + spillParent + ": " + e,
            e);
      }
    }
    return spill.path();
  }

  /** For small results: past the first rows, the driver takes an error for the end. */
  public <T> T query(String sql, Rows<T> reader) throws SQLException {
    try (Lease lease = connect();
        Statement statement = lease.connection().createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return reader.read(rows);
    }
  }

  /** A connection whose statements use only the calling thread. */
  public synchronized Lease connect() throws SQLException {
    if (wideLeases == 0) {
      returnShareToNarrow();
    }
    Instance instance = narrow();
    Lease lease = new Lease(instance, instance.take(), this::onNarrowLeaseClosed);
    narrowLeases++;
    return lease;
  }

  /**
   * A connection whose statements use all cores, and so must read no input that can block. If the
   * other instance holds most of the memory, this is one of its connections.
   */
  public synchronized Lease connectWide() throws SQLException {
    spillFolder();
    if (wideLeases == 0) {
      wideShare = takeShareFromNarrow();
    }
    if (wideShare == 0) {
      return connect();
    }
    wideLeases++;
    try {
      if (wide == null) {
        wide = open(Runtime.getRuntime().availableProcessors(), wideShare);
      }
      wide.limitMemory(wideShare);
      return new Lease(wide, wide.take(), this::onWideLeaseClosed);
    } catch (SQLException | RuntimeException e) {
      onWideLeaseClosed();
      throw e;
    }
  }

  private long takeShareFromNarrow() {
    for (long share : new long[] {memoryBytes / 4 * 3, memoryBytes / 2}) {
      if (narrow == null || narrow.limitMemory(memoryBytes - share)) {
        return share;
      }
    }
    return 0;
  }

  private synchronized void onWideLeaseClosed() {
    // Changing a limit empties the allocator's caches, so it waits until the memory is of use.
    if (--wideLeases == 0 && narrowLeases > 0) {
      returnShareToNarrow();
    }
  }

  private synchronized void onNarrowLeaseClosed() {
    narrowLeases--;
  }

  private void returnShareToNarrow() {
    wideShare = 0;
    if (narrow != null) {
      narrow.limitMemory(memoryBytes);
    }
  }

  private Instance narrow() throws SQLException {
    spillFolder();
    if (narrow == null) {
      narrow = open(1, memoryBytes - wideShare);
    }
    return narrow;
  }

  private Instance open(int threads, long bytes) throws SQLException {
    return new Instance(
        threads, bytes, spillFolder().resolve("duckdb-" + instancesOpened++), folders);
  }

  private void retireInstances() {
    Stream.of(narrow, wide).filter(Objects::nonNull).forEach(Instance::retire);
    narrow = null;
    wide = null;
  }

  @Override
  public synchronized void close() {
    closed = true;
    retireInstances();
    if (spill != null) {
      spill.close();
      spill = null;
    }
  }
}
