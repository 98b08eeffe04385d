package dev.stretto.benchmark;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "startup", description = "Times a server from its launch to its first answer.")
final class StartupBenchmark implements Callable<Integer> {
  private static final int RETRY_MILLIS = 10;

  @Parameters(index = "0", paramLabel = "TARGET", description = Target.DESCRIPTION)
  private Target target = new Target("", "");

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "Starts the server in the foreground. Put -- before it.")
  private List<String> command = List.of();

  @Option(names = "--sql", description = "The first query.")
  private String sql = "SELECT count(*) FROM system.runtime.nodes";

  @Option(names = "--runs", description = "Timed launches, after one that is not timed.")
  private int runs = 5;

  @Override
  public Integer call() throws Exception {
    launch(new Timings());
    Timings timings = new Timings();
    for (int run = 0; run < runs; run++) {
      launch(timings);
    }
    new Comparison("Median ms", List.of(target))
        .row("launch to first answer", new double[] {timings.median()});
    return 0;
  }

  private void launch(Timings timings) throws Exception {
    Process server =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      timings.time(
          () -> {
            while (server.isAlive() && !isListening()) {
              Thread.sleep(RETRY_MILLIS);
            }
            try (Connection connection = target.connect()) {
              Answer.of(connection, sql);
            }
          });
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private boolean isListening() throws IOException {
    URI address = target.http("/");
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      return socket.isConnected();
    } catch (ConnectException e) {
      return false;
    }
  }
}
