package dev.stretto.launcher.cli;

import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.StrettoClient;
import dev.stretto.launcher.config.StartupException;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of commands that talk to a server. */
final class ClientOptions {
  private static final String PASSWORD_VARIABLE = "STRETTO_PASSWORD";
  private static final Pattern URL = Pattern.compile("(https?://)?[^\\s/]*[^\\s/:](/\\S*)?");

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description =
          "Default: your login name. A password comes from $$"
              + PASSWORD_VARIABLE
              + ", and is sent only over HTTPS.")
  private String user = System.getProperty("user.name");

  @Option(
      names = "--trust",
      paramLabel = "FILE",
      description = "A PEM certificate to trust for HTTPS.")
  private @Nullable Path authority;

  StrettoClient connect(Vertx vertx, String server) {
    return StrettoClient.of(vertx, url(server), authority);
  }

  private static URI url(String server) {
    if (!URL.matcher(server).matches()) {
      throw new StartupException(
          "--server takes a URL such as http://localhost:8080, not '" + server + "'");
    }
    return URI.create(server.contains("://") ? server : "http://" + server);
  }

  ClientSession session(@Nullable String server) {
    ClientSession session = new ClientSession().user(user);
    String password = System.getenv(PASSWORD_VARIABLE);
    return password != null && server != null && server.startsWith("https://")
        ? session.password(password)
        : session;
  }
}
