package dev.stretto.dispatch.access;

import dev.stretto.model.settings.DispatchSettings;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps other sites' pages from using a visitor's browser to reach this server. Origin shows a
 * request from another site; Host shows a site that has pointed its own name at our address.
 */
public final class BrowserGuard {
  private final Set<String> hosts;
  private final Set<String> origins;
  private final boolean tls;

  public BrowserGuard(DispatchSettings settings) {
    this.hosts =
        lowerCase(
            Stream.concat(
                settings.allowedHosts().stream(), Stream.of(settings.host(), "localhost")));
    this.origins = lowerCase(settings.allowedOrigins().stream());
    this.tls = settings.tls() != null;
  }

  /** A route handler. */
  public void check(RoutingContext context) {
    HttpServerRequest request = context.request();
    HostAndPort authority = request.authority();
    if (authority == null || !isOurName(authority.host().toLowerCase(Locale.ROOT))) {
      throw new HttpException(
          403,
          "This server does not answer to the name in the Host header; to allow it, add it to http.allowed_hosts");
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin == null ? isEmbeddedElsewhere(request) : !isTrusted(origin, request)) {
      throw new HttpException(
          403,
          "Pages of other sites may not call this server; to allow one, add it to http.allowed_origins");
    }
    context.next();
  }

  /** Another site cannot own an address or a name with no dot, nor pass our certificate's check. */
  private boolean isOurName(String host) {
    return tls
        || hosts.contains(host)
        || NetUtil.isValidIpV4Address(host)
        || NetUtil.isValidIpV6Address(host)
        || isLocalName(host);
  }

  private boolean isLocalName(String host) {
    return !host.contains(".") && (hosts.contains("0.0.0.0") || hosts.contains("::"));
  }

  private boolean isTrusted(String origin, HttpServerRequest request) {
    return origin.equalsIgnoreCase(request.scheme() + "://" + request.getHeader(HttpHeaders.HOST))
        || origins.contains(origin.toLowerCase(Locale.ROOT));
  }

  /** Scripts, images and frames are fetched with no Origin. Following a link here is fine. */
  private static boolean isEmbeddedElsewhere(HttpServerRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    return site != null
        && !site.equals("same-origin")
        && !site.equals("none")
        && !"document".equals(request.getHeader("Sec-Fetch-Dest"));
  }

  private static Set<String> lowerCase(Stream<String> names) {
    return names.map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toUnmodifiableSet());
  }
}
