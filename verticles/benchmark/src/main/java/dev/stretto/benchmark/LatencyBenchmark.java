package dev.stretto.benchmark;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "short",
    description =
        "Times short queries over TPC-H tables, with new literals each time: alone, from many clients, and beside a long query.")
final class LatencyBenchmark implements Callable<Integer> {
  private record Shape(String name, IntFunction<String> sql) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("constant", n -> "SELECT " + n),
          new Shape(
              "lookup",
              n -> "SELECT s_name, s_acctbal FROM supplier WHERE s_suppkey = " + (1 + n % 10_000)),
          new Shape(
              "small join",
              n ->
                  "SELECT n_name, count(*), sum(s_acctbal) FROM supplier JOIN nation ON s_nationkey = n_nationkey WHERE s_acctbal > "
                      + n % 9_000
                      + " GROUP BY n_name"));

  @Parameters(arity = "1..*", paramLabel = "TARGET", description = Target.DESCRIPTION)
  private List<Target> targets = List.of();

  @Option(names = "--seconds", description = "How long each measurement lasts.")
  private int seconds = 8;

  @Option(names = "--warmup", description = "Seconds of untimed load for each query and target.")
  private int warmup = 20;

  @Option(names = "--clients", description = "Clients in the throughput measurement.")
  private int clients = 16;

  @Option(
      names = "--beside",
      paramLabel = "SQL",
      description = "Also time the lookup while this query runs again and again.")
  private @Nullable String beside;

  private final AtomicInteger literal = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Override
  public Integer call() throws Exception {
    Comparison table = new Comparison("Short queries", targets);
    for (Shape shape : SHAPES) {
      if (!answersAgree(shape)) {
        return 1;
      }
      // All warm up first, so that no target is timed while the client's own code is compiled.
      for (Target target : targets) {
        rate(target, shape, warmup);
      }
      List<Timings> alone = new ArrayList<>();
      double[] rates = new double[targets.size()];
      for (Target target : targets) {
        rates[alone.size()] = rate(target, shape, seconds);
        alone.add(latencies(target, shape, seconds));
      }
      report(table, shape.name(), alone);
      table.row(shape.name() + ", a second from " + clients + " clients", rates);
    }
    if (beside != null) {
      List<Timings> disturbed = new ArrayList<>();
      for (Target target : targets) {
        disturbed.add(latenciesBeside(target, beside));
      }
      report(table, "lookup beside the long query", disturbed);
    }
    return 0;
  }

  private static void report(Comparison table, String name, List<Timings> timings) {
    table.row(name + ", median ms", timings.stream().mapToDouble(Timings::median).toArray());
    table.row(name + ", p99 ms", timings.stream().mapToDouble(one -> one.percentile(99)).toArray());
  }

  private boolean answersAgree(Shape shape) throws Exception {
    List<Answer> answers = new ArrayList<>();
    for (Target target : targets) {
      try (Connection connection = target.connect()) {
        answers.add(Answer.of(connection, shape.sql().apply(42)));
      }
    }
    List<String> differences =
        answers.stream().flatMap(answer -> answer.differenceFrom(answers.get(0)).stream()).toList();
    differences.forEach(difference -> System.out.println(shape.name() + ": " + difference));
    return differences.isEmpty();
  }

  private Timings latencies(Target target, Shape shape, int duration) throws Exception {
    Timings timings = new Timings();
    try (Connection connection = target.connect()) {
      long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(duration);
      while (System.nanoTime() < end) {
        timings.time(() -> Answer.of(connection, shape.sql().apply(literal.incrementAndGet())));
      }
    }
    return timings;
  }

  private double rate(Target target, Shape shape, int duration) throws Exception {
    int before = literal.get();
    long start = System.nanoTime();
    Callable<Timings> client = () -> latencies(target, shape, duration);
    for (Future<Timings> finished : threads.invokeAll(Collections.nCopies(clients, client))) {
      finished.get();
    }
    return (literal.get() - before) * 1e9 / (System.nanoTime() - start);
  }

  private Timings latenciesBeside(Target target, String longQuery) throws Exception {
    AtomicBoolean measuring = new AtomicBoolean(true);
    try (Connection connection = target.connect()) {
      Future<?> load =
          threads.submit(
              () -> {
                while (measuring.get()) {
                  Answer.of(connection, longQuery);
                }
                return null;
              });
      Timings timings = latencies(target, SHAPES.get(1), seconds);
      measuring.set(false);
      load.get();
      return timings;
    }
  }
}
