package dev.stretto.benchmark;

import dev.stretto.benchmark.Suites.Query;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "planning",
    description =
        "Times EXPLAIN (TYPE DISTRIBUTED) over TPC-DS tables: planning, plus printing the plan and the round trips that SELECT 1 shows.")
final class PlanningBenchmark implements Callable<Integer> {
  private static final String EXPLAIN = "EXPLAIN (TYPE DISTRIBUTED) ";

  private interface Measurement {
    double millis(Connection connection) throws Exception;
  }

  @Parameters(arity = "1..*", paramLabel = "TARGET", description = Target.DESCRIPTION)
  private List<Target> targets = List.of();

  @Option(names = "--warmups", description = "Untimed passes over the 99 queries.")
  private int warmups = 10;

  @Override
  public Integer call() throws Exception {
    String list =
        IntStream.range(0, 50_000)
            .mapToObj(n -> Integer.toString(n * 3))
            .collect(Collectors.joining(","));
    String joins =
        IntStream.range(1, 30)
            .mapToObj(
                n -> " JOIN item i%d ON i%d.i_item_sk = i%d.i_manufact_id".formatted(n, n, n / 2))
            .collect(Collectors.joining());
    Comparison table = new Comparison("Median ms", targets);
    measure(table, "TPC-DS, the median query", this::medianOfTpcds);
    measure(table, "SELECT 1", repeated(2000, "SELECT 1"));
    measure(
        table,
        "point query",
        repeated(2000, EXPLAIN + "SELECT i_brand FROM item WHERE i_item_sk = 7"));
    measure(
        table,
        "50,000-item IN list",
        repeated(
            2, EXPLAIN + "SELECT count(*) FROM store_sales WHERE ss_item_sk IN (" + list + ")"));
    measure(table, "30-way join", repeated(2, EXPLAIN + "SELECT count(*) FROM item i0" + joins));
    return 0;
  }

  private static Measurement repeated(int times, String sql) {
    return connection -> Timings.of(times, times, () -> Answer.of(connection, sql)).median();
  }

  private double medianOfTpcds(Connection connection) throws Exception {
    List<Query> queries = Suites.tpcds();
    Timings pass = new Timings();
    for (int round = 0; round <= warmups; round++) {
      pass = new Timings();
      for (Query query : queries) {
        pass.time(() -> Answer.of(connection, EXPLAIN + query.sql()));
      }
    }
    return pass.median();
  }

  private void measure(Comparison table, String label, Measurement measurement) throws Exception {
    double[] millis = new double[targets.size()];
    for (int index = 0; index < millis.length; index++) {
      try (Connection connection = targets.get(index).connect()) {
        millis[index] = measurement.millis(connection);
      }
    }
    table.row(label, millis);
  }
}
