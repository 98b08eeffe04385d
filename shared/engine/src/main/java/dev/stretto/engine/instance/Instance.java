package dev.stretto.engine.instance;

import dev.stretto.engine.function.JavaFunctions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One configured DuckDB database, which can touch no file outside its fence. */
final class Instance {
  private static final Logger LOG = LoggerFactory.getLogger(Instance.class);
  private static final int MAX_IDLE_CONNECTIONS = 32;

  /**
   * The planner orders joins and picks build sides. Of the other two, one scans a stream twice and
   * one gives wrong answers to some EXISTS queries.
   */
  private static final String DISABLED_OPTIMIZERS =
      "join_order,build_side_probe_side,window_self_join,deliminator";

  private final DuckDBConnection root;
  private final String readAhead;
  private final Deque<DuckDBConnection> idle = new ArrayDeque<>();
  private long memoryBytes;
  private boolean retired;

  Instance(int threads, long memoryBytes, Path spill, Collection<Path> folders)
      throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("threads", Integer.toString(threads));
    properties.setProperty("memory_limit", memoryBytes + "B");
    properties.setProperty("temp_directory", spill.toString());
    properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    // There are no tables to protect, so one statement's fatal error need not fail all others.
    properties.setProperty("disable_database_invalidation", "true");
    this.memoryBytes = memoryBytes;
    // Several threads need room to work ahead of the reader; one thread gains nothing by it.
    readAhead = threads == 1 ? "1KB" : "8MB";
    root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
    try {
      JavaFunctions.register(root);
      configure(Stream.concat(folders.stream(), Stream.of(spill)));
    } catch (SQLException | RuntimeException e) {
      close(root);
      throw e;
    }
  }

  private void configure(Stream<Path> fence) throws SQLException {
    String allowed =
        fence
            .map(folder -> "'" + folder.toString().replace("'", "''") + "'")
            .collect(Collectors.joining(","));
    execute(
        root,
        "SET GLOBAL disabled_optimizers='" + DISABLED_OPTIMIZERS + "'",
        "SET GLOBAL parquet_metadata_cache=true",
        "SET GLOBAL enable_external_file_cache=false",
        // Otherwise freed memory goes back to the system only when its thread next allocates.
        "SET GLOBAL allocator_background_threads=true",
        "SET GLOBAL TimeZone='UTC'",
        "SET allowed_directories=[" + allowed + "]",
        "SET allowed_configs=['streaming_buffer_size','memory_limit']",
        "SET enable_external_access=false",
        "SET lock_configuration=true");
  }

  synchronized DuckDBConnection take() throws SQLException {
    if (!idle.isEmpty()) {
      return idle.pop();
    }
    DuckDBConnection connection = root.duplicate();
    execute(connection, "SET streaming_buffer_size='" + readAhead + "'");
    return connection;
  }

  void giveBack(DuckDBConnection connection, boolean reusable) {
    synchronized (this) {
      if (reusable && !retired && idle.size() < MAX_IDLE_CONNECTIONS) {
        idle.push(connection);
        return;
      }
    }
    close(connection);
  }

  /** Returns false, and changes nothing, if running statements hold more than that. */
  synchronized boolean limitMemory(long bytes) {
    if (bytes != memoryBytes) {
      try {
        execute(root, "SET memory_limit='" + bytes + "B'");
        memoryBytes = bytes;
      } catch (SQLException e) {
        LOG.debug("Kept a memory limit of {} bytes: {}", memoryBytes, e.getMessage());
      }
    }
    return bytes == memoryBytes;
  }

  /** The database lives on until the last connection that is in use has been given back. */
  synchronized void retire() {
    retired = true;
    idle.forEach(Instance::close);
    idle.clear();
    close(root);
  }

  private static void execute(DuckDBConnection connection, String... statements)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private static void close(DuckDBConnection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.warn("Could not close a DuckDB connection", e);
    }
  }
}
