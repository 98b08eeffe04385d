package dev.stretto.dispatch.access;

import dev.stretto.dispatch.protocol.SessionHeaders;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out who each request comes from, and whose queries they may see. */
public final class Access {
  private static final String ANONYMOUS = "anonymous";

  private final Set<String> admins;
  private final @Nullable Passwords passwords;

  public Access(List<String> admins, @Nullable Passwords passwords) {
    this.admins = Set.copyOf(admins);
    this.passwords = passwords;
  }

  /** With neither passwords nor admins, the server is its owner's alone and hides nothing. */
  public Caller callerNamed(String user) {
    return new Caller(user, null, admins.contains(user) || (passwords == null && admins.isEmpty()));
  }

  /** A route handler that attaches the {@link Caller}, or refuses the request. */
  public void identify(RoutingContext context) {
    HttpServerRequest request = context.request();
    String claimed = new SessionHeaders(request).user();
    if (passwords == null) {
      callerNamed(claimed == null ? ANONYMOUS : claimed).attachTo(context);
      context.next();
      return;
    }
    request.pause();
    passwords
        .authenticate(request.getHeader(HttpHeaders.AUTHORIZATION))
        .map(principal -> authorize(principal, claimed == null ? principal : claimed))
        .onComplete(
            caller -> {
              caller.attachTo(context);
              context.next();
            },
            context::fail)
        .onComplete(handled -> request.resume());
  }

  private Caller authorize(String principal, String user) {
    boolean admin = admins.contains(principal);
    if (!admin && !user.equals(principal)) {
      throw new HttpException(403, "Access Denied: " + principal + " cannot act as " + user);
    }
    return new Caller(user, principal, admin);
  }
}
