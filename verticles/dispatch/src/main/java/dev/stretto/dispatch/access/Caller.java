package dev.stretto.dispatch.access;

import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/**
 * Who a request comes from.
 *
 * @param user whom its queries run as
 * @param principal whose password was checked, if the server has passwords
 */
public record Caller(String user, @Nullable String principal, boolean admin) {
  private static final String KEY = "stretto.caller";

  public static Caller of(RoutingContext context) {
    return context.get(KEY);
  }

  void attachTo(RoutingContext context) {
    context.put(KEY, this);
  }

  public boolean maySee(String owner) {
    return admin || user.equals(owner);
  }

  /** For a caller who has a query's secret URI. With no passwords, that is the better proof. */
  public boolean mayFollow(String owner) {
    return principal == null || maySee(owner);
  }

  /** The one user whose queries this caller sees, or null for all. */
  public @Nullable String onlyOwner() {
    return admin ? null : user;
  }
}
