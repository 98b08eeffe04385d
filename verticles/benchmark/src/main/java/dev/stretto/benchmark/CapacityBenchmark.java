package dev.stretto.benchmark;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "capacity",
    description =
        "Counts a coordinator's threads while it holds more and more queries, then cancels them.")
final class CapacityBenchmark implements Callable<Integer> {
  private static final Pattern NEXT_URI = Pattern.compile("\"nextUri\"\\s*:\\s*\"([^\"]+)\"");

  @Parameters(paramLabel = "TARGET", description = Target.DESCRIPTION)
  private Target target = new Target("", "");

  @Option(names = "--pid", required = true, description = "The coordinator's process.")
  private long pid;

  @Option(names = "--queries", split = ",", description = "The numbers of queries to count at.")
  private List<Integer> steps = List.of(10, 100, 1_000, 10_000);

  @Option(names = "--sql", description = "A query that outlasts the measurement.")
  private String sql = "SELECT sum(quantity) FROM tpch.sf1000.lineitem";

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Override
  public Integer call() throws Exception {
    List<URI> held = new ArrayList<>();
    System.out.println(
        "| Queued and running queries | Threads | Resident MB |\n| ---: | ---: | ---: |");
    for (int step : steps) {
      while (held.size() < step) {
        URI queued =
            next(
                HttpRequest.newBuilder(target.http("/v1/statement"))
                    .POST(HttpRequest.BodyPublishers.ofString(sql)));
        held.add(
            next(
                HttpRequest.newBuilder(
                    URI.create(queued + (queued.getQuery() == null ? "?" : "&") + "maxWait=1ms"))));
      }
      System.out.printf(
          "| %d | %d | %d |%n",
          step, ProcessStatus.threads(pid), ProcessStatus.residentKilobytes(pid) / 1024);
    }
    // Newest first, so that cancelling a running query does not start a queued one.
    for (int index = held.size() - 1; index >= 0; index--) {
      send(HttpRequest.newBuilder(held.get(index)).DELETE());
    }
    return 0;
  }

  private URI next(HttpRequest.Builder request) throws IOException, InterruptedException {
    String body = send(request);
    Matcher next = NEXT_URI.matcher(body);
    if (!next.find()) {
      throw new IOException("The query ended: " + body);
    }
    return URI.create(next.group(1));
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    return client
        .send(
            request.header("X-Presto-User", "benchmark").build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }
}
