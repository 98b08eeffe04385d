package dev.stretto.benchmark;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "transfer",
    description =
        "Times a large result through JDBC and, on the first target, through POST /v1/query.")
final class TransferBenchmark implements Callable<Integer> {
  private static final int WARMUPS = 3;
  private static final int RUNS = 5;

  @Parameters(arity = "1..*", paramLabel = "TARGET", description = Target.DESCRIPTION)
  private List<Target> targets = List.of();

  @Option(names = "--sql", description = "The query.")
  private String sql =
      "SELECT l_orderkey, l_quantity, l_extendedprice, l_shipdate, l_shipmode, l_comment FROM lineitem WHERE l_orderkey <= 1000000";

  @Override
  public Integer call() throws Exception {
    Set<Long> counts = new HashSet<>();
    double[] millis = new double[targets.size()];
    for (int index = 0; index < millis.length; index++) {
      try (Connection connection = targets.get(index).connect()) {
        millis[index] = Timings.of(WARMUPS, RUNS, () -> counts.add(fetch(connection))).median();
      }
    }
    Comparison table = new Comparison("Median ms for " + counts + " rows", targets);
    table.row("JDBC", millis);
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (String format :
        List.of("application/json", "text/csv", "application/vnd.apache.arrow.stream")) {
      millis[0] = Timings.of(WARMUPS, RUNS, () -> post(client, format)).median();
      table.row("POST /v1/query as " + format + ", against the others' JDBC", millis);
    }
    return counts.size() == 1 ? 0 : 1;
  }

  private long fetch(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      long rows = 0;
      while (result.next()) {
        rows++;
      }
      return rows;
    }
  }

  private void post(HttpClient client, String format) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(targets.get(0).http("/v1/query"))
            .header("Accept", format)
            .POST(HttpRequest.BodyPublishers.ofString(sql))
            .build();
    int status = client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    if (status != 200) {
      throw new IOException("POST /v1/query answered " + status);
    }
  }
}
