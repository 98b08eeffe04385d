package dev.stretto.model.session;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client sent with one statement.
 *
 * @param properties the session properties that were set, read through {@link SessionProperty}
 * @param preparedStatements SQL text by name
 * @param startMillis what {@code now()} means throughout the query
 */
public record Session(
    String user,
    @Nullable String catalog,
    @Nullable String schema,
    String timeZone,
    Map<String, String> properties,
    Map<String, String> preparedStatements,
    long startMillis,
    boolean inTransaction) {
  /** Outside any transaction. */
  public Session(
      String user,
      @Nullable String catalog,
      @Nullable String schema,
      String timeZone,
      Map<String, String> properties,
      Map<String, String> preparedStatements,
      long startMillis) {
    this(user, catalog, schema, timeZone, properties, preparedStatements, startMillis, false);
  }

  public <T> T get(SessionProperty<T> property) {
    return property.valueIn(properties);
  }
}
