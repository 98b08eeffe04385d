package dev.stretto.launcher.cli;

import dev.stretto.dispatch.http.RequestText;
import dev.stretto.launcher.Stretto;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.StrettoClient;
import dev.stretto.launcher.config.StartupException;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "query",
    description = "Run SQL and print the result: in this process, or on a server with --server.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Every statement succeeded",
      "1:A statement failed",
      "2:A bad flag or setting",
      "3:The server could not be reached",
      "130:Cancelled with Ctrl-C"
    })
final class QueryCommand implements Callable<Integer> {
  private static final long CANCEL_SECONDS = 10;

  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private SettingsOptions settings = new SettingsOptions();
  @Mixin private DataOptions data = new DataOptions();
  @Mixin private ClientOptions connection = new ClientOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "Statements, with semicolons between. Default: standard input.")
  private @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the SQL from a file.")
  private @Nullable Path file;

  @Option(names = "--server", paramLabel = "URL", description = "A running server or coordinator.")
  private @Nullable String server;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      converter = ResultPrinter.FormatName.class,
      description =
          "table (the default), csv, raw-csv or json. csv puts ' before text that a spreadsheet would run; json is one object a line.")
  private ResultPrinter.Format format = ResultPrinter.Format.TABLE;

  @Option(
      names = "--catalog",
      paramLabel = "NAME",
      description = "The catalog of unqualified tables.")
  private @Nullable String catalog;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The schema of unqualified tables.")
  private @Nullable String schema;

  @Option(names = "--session", paramLabel = "NAME=VALUE", description = "A session property.")
  private Map<String, String> properties = new LinkedHashMap<>();

  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  @Override
  public Integer call() throws IOException {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    // On a busy machine, loading classes alone holds up an event loop for long enough.
    System.getProperties()
        .putIfAbsent("org.slf4j.simpleLogger.log.io.vertx.core.impl.BlockedThreadChecker", "error");
    String script = script();
    try {
      return (server == null ? runEmbedded(script) : runRemote(server, script)).number;
    } finally {
      ended.complete(null);
    }
  }

  private ExitCode runEmbedded(String script) throws IOException {
    // A socket in a private folder, since any local user could reach a TCP port.
    Path folder = Files.createTempDirectory("stretto");
    Path socket = folder.resolve("http");
    try (Stretto node = Stretto.start(data.applyTo(settings.builder()).privateTo(socket).build())) {
      return run(node.client(), script);
    } finally {
      Files.deleteIfExists(socket);
      Files.delete(folder);
    }
  }

  private ExitCode runRemote(String url, String script) {
    if (data.given() || settings.given()) {
      throw new StartupException(
          "--data, --writable, --conf and --set do not go with --server, which has its own settings");
    }
    Vertx vertx = Vertx.vertx();
    try {
      return run(connection.connect(vertx, url), script);
    } finally {
      vertx.close().await();
    }
  }

  private ExitCode run(StrettoClient client, String script) {
    ClientSession session = connection.session(server).catalog(catalog).schema(schema);
    properties.forEach(session::property);
    boolean onTerminal = Boolean.getBoolean("stretto.terminal");
    ScriptRunner runner =
        new ScriptRunner(
            client,
            session,
            format,
            command.commandLine().getOut(),
            command.commandLine().getErr(),
            onTerminal);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  runner.cancel();
                  ended.completeOnTimeout(null, CANCEL_SECONDS, TimeUnit.SECONDS).join();
                },
                "stretto-cancel"));
    return runner.run(script);
  }

  private String script() {
    if (sql != null && file != null) {
      throw new StartupException("Give the SQL as an argument or with --file, not both");
    }
    String script = sql == null ? readScript() : sql;
    if (script.isBlank()) {
      throw new StartupException("There is no SQL to run");
    }
    return script;
  }

  private String readScript() {
    if (file == null && System.console() != null) {
      command.commandLine().getErr().println("Type SQL, then press Ctrl-D on a new line");
    }
    try {
      return RequestText.decode(file == null ? System.in.readAllBytes() : Files.readAllBytes(file));
    } catch (IOException e) {
      throw StartupException.unreadable(file == null ? "standard input" : file, e);
    }
  }
}
