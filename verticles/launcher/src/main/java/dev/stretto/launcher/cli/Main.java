package dev.stretto.launcher.cli;

import dev.stretto.launcher.client.StrettoClient.ServerException;
import dev.stretto.model.status.Version;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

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
      WatchCommand.class,
      HelpCommand.class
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
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (problem, given) -> {
              err.println(
                  given.length == 0
                      ? problem.getCommandLine().getUsageMessage()
                      : explain(problem));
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
        .execute(Stream.of(arguments).map(Main::notAnOption).toArray(String[]::new));
  }

  /** SQL that starts with a comment looks like an option, but for the space before any "=". */
  private static String notAnOption(String argument) {
    return argument.matches("(?s)--[^=]*\\s.*") ? " " + argument : argument;
  }

  private static String explain(ParameterException problem) {
    CommandSpec command = problem.getCommandLine().getCommandSpec();
    String message = problem.getMessage();
    if (problem instanceof UnmatchedArgumentException extra && !extra.isUnknownOption()) {
      String first = "'" + extra.getUnmatched().get(0) + "'";
      if (command.parent() == null) {
        message =
            "Unknown command "
                + first
                + "; expected one of "
                + String.join(", ", command.subcommands().keySet());
      } else if (command.userObject() instanceof QueryCommand) {
        message = "Unexpected " + first + "; put the SQL in quotes, as one argument";
      }
    }
    return message + " (see " + command.qualifiedName() + " --help)";
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Stretto " + Version.CURRENT};
  }

  private static PrintWriter writer(FileDescriptor stream, boolean flushLines) {
    return new PrintWriter(new FileOutputStream(stream), flushLines, StandardCharsets.UTF_8);
  }
}
