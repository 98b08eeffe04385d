package dev.stretto.model.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a coordinator serves clients.
 *
 * @param port 0 for any free port
 * @param socket a Unix domain socket to listen on, in place of the host and port
 * @param passwordFile lines of {@code user:hash}; needs {@code tls}
 * @param admins users who see every query; with neither these nor passwords, everyone does
 * @param allowedHosts names that clients may call this server by, besides its address
 * @param allowedOrigins other sites whose pages may call this server
 * @param resourceGroups a file in Presto's JSON format
 * @param defaultCatalog for clients that name none, as is {@code defaultSchema}
 * @param clientTimeout how long a client may leave its query unread
 * @param maxQueries how many may be queued or running, in all resource groups together
 * @param history how many ended queries are remembered
 */
public record DispatchSettings(
    String host,
    int port,
    @Nullable Path socket,
    @Nullable TlsSettings tls,
    @Nullable Path passwordFile,
    List<String> admins,
    List<String> allowedHosts,
    List<String> allowedOrigins,
    @Nullable Path resourceGroups,
    @Nullable String defaultCatalog,
    @Nullable String defaultSchema,
    Duration clientTimeout,
    ByteSize maxSqlSize,
    ByteSize maxHeaderSize,
    int maxQueries,
    int history) {

  public DispatchSettings {
    Bounds.port("port", port);
    Bounds.positive("client_timeout", clientTimeout);
    Bounds.require(
        Math.max(maxSqlSize.bytes(), maxHeaderSize.bytes()) <= 1 << 30,
        "max_sql_size and max_header_size may be at most 1GB");
    Bounds.atLeast(1, "max_header_size", maxHeaderSize.bytes());
    Bounds.atLeast(1, "max_queries", maxQueries);
    Bounds.atLeast(0, "history", history);
  }

  public static DispatchSettings defaults() {
    return new DispatchSettings(
        "127.0.0.1",
        8080,
        null,
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        null,
        null,
        null,
        Duration.ofMinutes(5),
        ByteSize.of("1MB"),
        ByteSize.of("2MB"),
        50_000,
        1_000);
  }
}
