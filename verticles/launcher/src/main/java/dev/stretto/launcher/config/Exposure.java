package dev.stretto.launcher.config;

import dev.stretto.model.settings.DispatchSettings;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** Keeps a node from listening beyond loopback unprotected. */
public final class Exposure {
  private Exposure() {}

  public static void checkHttp(Settings settings) {
    DispatchSettings http = settings.http();
    require(
        settings,
        http.host(),
        http.tls() != null && http.passwordFile() != null,
        "http.tls and http.password_file");
  }

  public static void checkCluster(Settings settings) {
    ClusterSettings cluster = settings.cluster();
    if (cluster.tls() != null && cluster.tls().authority() == null) {
      throw new StartupException(
          "cluster.tls needs an authority, to check other nodes' certificates against");
    }
    require(settings, cluster.host(), cluster.tls() != null, "cluster.tls");
    if (resolve(cluster.host()).isAnyLocalAddress()) {
      throw new StartupException(
          "cluster.host must be one address that the other nodes can reach, not "
              + cluster.host()
              + "; http.host may be all addresses");
    }
  }

  private static void require(Settings settings, String host, boolean secured, String needed) {
    if (!resolve(host).isLoopbackAddress() && !secured && !settings.trustedNetwork()) {
      throw new StartupException(
          "Refusing to listen on "
              + host
              + " without "
              + needed
              + "; set trusted_network: true if all who can reach it may run queries");
    }
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new StartupException("Unknown host " + host);
    }
  }
}
