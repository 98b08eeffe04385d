package dev.stretto.launcher.cli;

import io.vertx.core.Vertx;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "Follow the status topics: all of them, or one query's until it ends.")
final class WatchCommand implements Runnable {
  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private ClientOptions connection = new ClientOptions();

  @Parameters(arity = "0..1", paramLabel = "QUERY_ID")
  private @Nullable String query;

  @Option(names = "--server", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}.")
  private String server = "http://127.0.0.1:8080";

  @Option(
      names = "--topics",
      paramLabel = "LIST",
      description = "With no query id: some of ${DEFAULT-VALUE}.")
  private String topics = "queries,stages,tasks,nodes";

  @Option(names = "--json", description = "Print each event as it was published.")
  private boolean json;

  @Override
  public void run() {
    PrintWriter out = command.commandLine().getOut();
    String path =
        query == null
            ? "/v1/events?topics=" + encode(topics)
            : "/v1/query/" + encode(query) + "/events";
    Vertx vertx = Vertx.vertx();
    try {
      connection
          .connect(vertx, server)
          .follow(
              path,
              connection.session(server),
              event -> {
                (json ? Stream.of(event.toString()) : EventLines.of(event)).forEach(out::println);
                return !out.checkError();
              });
    } finally {
      vertx.close().await();
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
