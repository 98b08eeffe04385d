package dev.stretto.launcher;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The launcher in a JVM of its own, followed through its log. */
public final class NodeProcess implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 90;

  private final Process process;
  private final BlockingQueue<String> unread = new LinkedBlockingQueue<>();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final Thread reader;

  /** What a node says when it is up. A worker has no URI, and a lone server no cluster address. */
  public record Started(String id, @Nullable URI uri, @Nullable String clusterAddress) {}

  public NodeProcess(String... arguments) throws IOException {
    this(List.of(), List.of(arguments));
  }

  public NodeProcess(List<String> jvmFlags, List<String> arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx768m",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(jvmFlags);
    command.add("dev.stretto.launcher.cli.Main");
    command.addAll(arguments);
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
    reader =
        new Thread(
            () ->
                output
                    .lines()
                    .forEach(
                        line -> {
                          log.add(line);
                          unread.add(line);
                        }));
    reader.setDaemon(true);
    reader.start();
  }

  public Started awaitStarted() throws InterruptedException {
    MatchResult line =
        awaitLine("Started \\w+ (\\w+)(?: at ([^,]+))?(?:, cluster address (\\S+))?");
    return new Started(
        line.group(1), line.group(2) == null ? null : URI.create(line.group(2)), line.group(3));
  }

  /** The next line of the log in which the pattern is found. */
  public MatchResult awaitLine(String pattern) throws InterruptedException {
    while (true) {
      String line = unread.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
      if (line == null) {
        throw new AssertionError("No line matches " + pattern + " in:\n" + String.join("\n", log));
      }
      Matcher found = Pattern.compile(pattern).matcher(line);
      if (found.find()) {
        return found;
      }
    }
  }

  public int awaitExit() throws InterruptedException {
    int code = process.waitFor();
    reader.join();
    return code;
  }

  public List<String> log() {
    return log;
  }

  public long pid() {
    return process.pid();
  }

  /**
   * @param name such as TERM, STOP or CONT
   */
  public void signal(String name) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid()))
        .start()
        .waitFor();
  }

  /** Kills it outright. */
  @Override
  public void close() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }
}
