package dev.stretto.dispatch.protocol;

import dev.stretto.dispatch.access.Caller;
import dev.stretto.dispatch.admission.Applicant;
import dev.stretto.dispatch.query.Submission;
import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.Units;
import dev.stretto.model.settings.DispatchSettings;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.handler.HttpException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The session as it travels in headers: read from a request, and changed by a response. */
public final class SessionHeaders {
  private static final int MAX_NAME_LENGTH = 1024;

  private final HttpServerRequest request;
  private final Dialect dialect;

  public SessionHeaders(HttpServerRequest request) {
    this.request = request;
    this.dialect = Dialect.of(request.headers());
  }

  Dialect dialect() {
    return dialect;
  }

  /** Who the client says it is. */
  public @Nullable String user() {
    return text("User");
  }

  /** Query parameters stand in for the catalog, schema, time zone and session headers. */
  Submission submission(String sql, Caller caller, DispatchSettings settings) {
    String catalog = textOrParameter("Catalog", "catalog");
    String schema = textOrParameter("Schema", "schema");
    if (catalog == null) {
      catalog = settings.defaultCatalog();
    }
    if (schema == null && catalog != null && catalog.equals(settings.defaultCatalog())) {
      schema = settings.defaultSchema();
    }
    if (schema != null && catalog == null) {
      throw new HttpException(400, "Schema is set but catalog is not");
    }
    Map<String, String> properties = pairs("Session");
    request
        .params()
        .getAll("session")
        .forEach(pair -> putPair(properties, "session", pair, UnaryOperator.identity()));
    Session session =
        new Session(
            caller.user(),
            catalog,
            schema,
            timeZone(),
            Map.copyOf(properties),
            Map.copyOf(pairs("Prepared-Statement")),
            System.currentTimeMillis(),
            !Objects.requireNonNullElse(text("Transaction-Id"), "NONE").equalsIgnoreCase("NONE"));
    return new Submission(
        session,
        new Applicant(
            caller.user(),
            caller.principal(),
            text("Source"),
            request.getHeader(dialect.header("Client-Info")),
            schema,
            Set.copyOf(items("Client-Tags")),
            estimates(),
            sql,
            session.preparedStatements()));
  }

  boolean knowsTimePrecision() {
    return dialect == Dialect.TRINO && items("Client-Capabilities").contains("PARAMETRIC_DATETIME");
  }

  static void write(Dialect dialect, SessionChange change, MultiMap headers) {
    String name = change.name();

    switch (change.kind()) {
      case SET_CATALOG -> headers.add(dialect.header("Set-Catalog"), change.value());
      case SET_SCHEMA -> headers.add(dialect.header("Set-Schema"), change.value());
      case SET_PROPERTY ->
          headers.add(dialect.header("Set-Session"), encode(name) + "=" + encode(change.value()));
      case CLEAR_PROPERTY -> headers.add(dialect.header("Clear-Session"), encode(name));
      case ADD_PREPARED ->
          headers.add(dialect.header("Added-Prepare"), encode(name) + "=" + encode(change.value()));
      case DEALLOCATE_PREPARED -> headers.add(dialect.header("Deallocated-Prepare"), encode(name));
      case START_TRANSACTION ->
          headers.add(dialect.header("Started-Transaction-Id"), change.value());
      case CLEAR_TRANSACTION -> headers.add(dialect.header("Clear-Transaction-Id"), "true");
    }
  }

  private String timeZone() {
    String name = textOrParameter("Time-Zone", "timeZone");
    if (name == null) {
      return "UTC";
    }
    try {
      ZoneId fixed = ZoneId.of(name).normalized();
      return fixed.equals(ZoneOffset.UTC) ? "UTC" : fixed.getId();
    } catch (DateTimeException e) {
      throw new HttpException(400, "Time zone not supported: " + name);
    }
  }

  private Map<String, String> estimates() {
    Map<String, String> estimates = new HashMap<>();
    pairs("Resource-Estimate")
        .forEach(
            (name, value) -> {
              String key = name.toUpperCase(Locale.ROOT);
              try {
                if (key.endsWith("_TIME")) {
                  Units.parseDuration(value);
                } else {
                  Units.parseBytes(value);
                }
              } catch (IllegalArgumentException e) {
                throw new HttpException(
                    400, "Resource estimate " + name + " is invalid: " + e.getMessage());
              }
              estimates.put(key, value);
            });
    return estimates;
  }

  private @Nullable String textOrParameter(String header, String parameter) {
    String given = request.getParam(parameter);
    return given == null || given.isBlank() ? text(header) : given;
  }

  private @Nullable String text(String name) {
    String value = request.getHeader(dialect.header(name));
    if (value != null && value.length() > MAX_NAME_LENGTH) {
      throw new HttpException(
          400, dialect.header(name) + " is longer than " + MAX_NAME_LENGTH + " characters");
    }
    return value == null || value.isBlank() ? null : value.strip();
  }

  private List<String> items(String name) {
    List<String> items = new ArrayList<>();
    for (String header : request.headers().getAll(dialect.header(name))) {
      for (String item : header.split(",")) {
        if (!item.isBlank()) {
          items.add(item.strip());
        }
      }
    }
    return items;
  }

  private Map<String, String> pairs(String name) {
    Map<String, String> pairs = new HashMap<>();
    items(name)
        .forEach(
            item ->
                putPair(
                    pairs,
                    dialect.header(name),
                    item,
                    text -> URLDecoder.decode(text, StandardCharsets.UTF_8)));
    return pairs;
  }

  private static void putPair(
      Map<String, String> pairs, String source, String item, UnaryOperator<String> decoder) {
    String[] parts = item.split("=", 2);
    if (parts.length < 2) {
      throw new HttpException(400, "Invalid " + source + ": expected name=value");
    }
    try {
      pairs.put(decoder.apply(parts[0].strip()), decoder.apply(parts[1].strip()));
    } catch (IllegalArgumentException e) {
      throw new HttpException(400, "Invalid " + source + ": " + e.getMessage());
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
