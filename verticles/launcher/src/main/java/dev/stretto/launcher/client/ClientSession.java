package dev.stretto.launcher.client;

import io.vertx.core.MultiMap;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state that the protocol leaves to the client, kept as the headers that carry it. */
public final class ClientSession {
  private static final String PREFIX = "X-Presto-";

  private final MultiMap headers = MultiMap.caseInsensitiveMultiMap();

  public ClientSession() {
    user(System.getProperty("user.name"))
        .timeZone(ZoneId.systemDefault().getId())
        .set("Source", "stretto")
        .set("Transaction-Id", "NONE");
  }

  public ClientSession user(String user) {
    return set("User", user);
  }

  public ClientSession catalog(@Nullable String catalog) {
    return set("Catalog", catalog);
  }

  public ClientSession schema(@Nullable String schema) {
    return set("Schema", schema);
  }

  public ClientSession timeZone(String zone) {
    return set("Time-Zone", zone);
  }

  public ClientSession property(String name, String value) {
    putEntry("Session", name + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8));
    return this;
  }

  public ClientSession password(String password) {
    headers.set(
        "Authorization",
        "Basic "
            + Base64.getEncoder()
                .encodeToString(
                    (headers.get(PREFIX + "User") + ":" + password)
                        .getBytes(StandardCharsets.UTF_8)));
    return this;
  }

  MultiMap headers() {
    return headers;
  }

  void update(MultiMap response) {
    catalog(response.get(PREFIX + "Set-Catalog")).schema(response.get(PREFIX + "Set-Schema"));
    set(
        "Transaction-Id",
        response.contains(PREFIX + "Clear-Transaction-Id")
            ? "NONE"
            : response.get(PREFIX + "Started-Transaction-Id"));
    response.getAll(PREFIX + "Set-Session").forEach(entry -> putEntry("Session", entry));
    response.getAll(PREFIX + "Clear-Session").forEach(name -> removeEntry("Session", name));
    response
        .getAll(PREFIX + "Added-Prepare")
        .forEach(entry -> putEntry("Prepared-Statement", entry));
    response
        .getAll(PREFIX + "Deallocated-Prepare")
        .forEach(name -> removeEntry("Prepared-Statement", name));
  }

  private ClientSession set(String field, @Nullable String value) {
    if (value != null) {
      headers.set(PREFIX + field, value);
    }
    return this;
  }

  private void putEntry(String field, String entry) {
    removeEntry(field, entry.substring(0, entry.indexOf('=')));
    headers.add(PREFIX + field, entry);
  }

  private void removeEntry(String field, String name) {
    List<String> others =
        headers.getAll(PREFIX + field).stream()
            .filter(entry -> !entry.startsWith(name + "="))
            .toList();
    headers.remove(PREFIX + field).add(PREFIX + field, others);
  }
}
