package dev.stretto.dispatch.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import io.vertx.ext.web.handler.HttpException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks HTTP Basic credentials off the event loop, and remembers those that were right. */
public final class Passwords {
  private static final String SCHEME = "Basic ";
  private static final int MAX_REMEMBERED = 10_000;
  private static final int MAX_PENDING = 100;

  private final PasswordFile file;
  private final WorkerExecutor thread;

  /** Users by a digest of their credentials, so that no password stays in memory. */
  private final Cache<String, String> accepted =
      Caffeine.newBuilder().maximumSize(MAX_REMEMBERED).executor(Runnable::run).build();

  private final Map<String, Future<String>> pending = new HashMap<>();

  public Passwords(PasswordFile file, WorkerExecutor thread) {
    this.file = file;
    this.thread = thread;
  }

  /** The user that an Authorization header proves. */
  Future<String> authenticate(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return Future.failedFuture(
          new HttpException(401, "This server needs a user name and password"));
    }
    String credentials = authorization.substring(SCHEME.length()).strip();
    String key = digest(credentials);
    String known = accepted.getIfPresent(key);
    if (known != null) {
      return Future.succeededFuture(known);
    }
    if (pending.size() >= MAX_PENDING && !pending.containsKey(key)) {
      return Future.failedFuture(
          new HttpException(503, "Too many passwords are waiting to be checked"));
    }
    return pending
        .computeIfAbsent(key, absent -> thread.executeBlocking(() -> check(credentials), false))
        .andThen(checked -> pending.remove(key))
        .onSuccess(user -> accepted.put(key, user));
  }

  private String check(String credentials) {
    byte[] decoded;
    try {
      decoded = Base64.getDecoder().decode(credentials);
    } catch (IllegalArgumentException e) {
      throw new HttpException(401, "The credentials are not valid Base64");
    }
    // Browsers and curl send UTF-8, and the JDBC drivers Latin-1.
    return Stream.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1)
        .map(charset -> new String(decoded, charset))
        .distinct()
        .map(text -> text.split(":", 2))
        .filter(parts -> parts.length == 2 && file.accepts(parts[0], parts[1]))
        .map(parts -> parts[0])
        .findFirst()
        .orElseThrow(() -> new HttpException(401, "Wrong user name or password"));
  }

  private static String digest(String credentials) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256")
                  .digest(credentials.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
