package dev.stretto.launcher.cli;

import dev.stretto.launcher.client.StrettoClient.ServerException;
import dev.stretto.model.status.Version;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "stretto",
    description = "A distributed SQL query engine.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.class,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 100,
    subcommands = {
      QueryCommand.class,
      NodeCommand.Server.class,
      NodeCommand.Coordinator.class,
      NodeCommand.Worker.class,
      WatchCommand.class
    })
public final class Main implements IVersionProvider {
  public static void main(String[] arguments) {
    System.exit(
        run(arguments, writer(FileDescriptor.out, false), writer(FileDescriptor.err, true)));
  }

  static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    return new CommandLine(new Main())
        .setOut(out)
        .setErr(err)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (problem, given) -> {
              CommandLine command = problem.getCommandLine();
              err.println(
                  given.length == 0
                      ? command.getUsageMessage()
                      : problem.getMessage()
                          + " (see "
                          + command.getCommandSpec().qualifiedName()
                          + " --help)");
              return ExitCode.USAGE.number;
            })
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> {
              err.println(
                  Objects.requireNonNullElse(problem.getMessage(), problem.toString()).strip());
              return (problem instanceof ServerException
                      ? ExitCode.SERVER_UNREACHABLE
                      : ExitCode.USAGE)
                  .number;
            })
        .execute(arguments);
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Stretto " + Version.CURRENT};
  }

  private static PrintWriter writer(FileDescriptor stream, boolean flushLines) {
    return new PrintWriter(new FileOutputStream(stream), flushLines, StandardCharsets.UTF_8);
  }
}
