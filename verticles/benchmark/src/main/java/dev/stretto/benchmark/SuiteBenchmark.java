package dev.stretto.benchmark;

import dev.stretto.benchmark.Suites.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "suite",
    description = "Times each query of a suite on each target, and checks that the answers agree.")
final class SuiteBenchmark implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "SUITE",
      description =
          "tpch, tpcds, shapes, files, or a file of statements, each after a '-- name: NAME' line.")
  private String suite = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "TARGET",
      description = Target.DESCRIPTION)
  private List<Target> targets = List.of();

  @Option(names = "--warmups", description = "Untimed passes over the suite.")
  private int warmups = 2;

  @Option(names = "--runs", description = "Timed passes; the median counts.")
  private int runs = 3;

  @Option(names = "--only", split = ",", description = "The names of the queries to run.")
  private List<String> only = List.of();

  @Override
  public Integer call() throws Exception {
    List<Query> queries =
        Suites.named(suite).stream()
            .filter(query -> only.isEmpty() || only.contains(query.name()))
            .toList();
    List<Trial> trials = new ArrayList<>();
    for (Target target : targets) {
      trials.add(new Trial(target, target.connect()));
    }
    for (Trial trial : trials) {
      for (int pass = 0; pass < warmups; pass++) {
        trial.pass(queries, false);
      }
    }
    // Targets take turns, so that a slow spell of the machine falls on all of them.
    for (int pass = 0; pass < runs; pass++) {
      for (Trial trial : trials) {
        trial.pass(queries, true);
      }
    }
    report(queries, trials);
    return check(queries, trials) ? 0 : 1;
  }

  private void report(List<Query> queries, List<Trial> trials) {
    Comparison table = new Comparison("Median ms", targets);
    for (Query query : queries) {
      table.row(
          query.name(),
          trials.stream().mapToDouble(trial -> trial.timings(query).median()).toArray());
    }
    table.row(
        "total",
        trials.stream()
            .mapToDouble(
                trial -> queries.stream().mapToDouble(query -> trial.timings(query).median()).sum())
            .toArray());
  }

  private static boolean check(List<Query> queries, List<Trial> trials) {
    List<String> faults = new ArrayList<>();
    for (Trial trial : trials) {
      faults.addAll(trial.faults);
      for (Query query : queries) {
        Answer answer = trial.answers.get(query);
        Answer first = trials.get(0).answers.get(query);
        if (answer != null && first != null) {
          answer
              .differenceFrom(first)
              .ifPresent(difference -> faults.add(trial.label(query) + difference));
        }
      }
    }
    System.out.println(
        faults.isEmpty() ? "\nAll answers agree." : "\n" + String.join("\n", faults));
    return faults.isEmpty();
  }

  /** One target's timings and latest answers. */
  private static final class Trial {
    private final Target target;
    private final Connection connection;
    private final Map<Query, Timings> timings = new HashMap<>();
    private final Map<Query, Answer> answers = new HashMap<>();
    private final Set<String> faults = new LinkedHashSet<>();

    Trial(Target target, Connection connection) {
      this.target = target;
      this.connection = connection;
    }

    void pass(List<Query> queries, boolean timed) throws Exception {
      for (Query query : queries) {
        (timed ? timings(query) : new Timings()).time(() -> run(query));
      }
    }

    private void run(Query query) {
      try {
        answers.put(
            query,
            Answer.of(
                connection, query.sql().replace("${unique}", Long.toString(System.nanoTime()))));
      } catch (SQLException e) {
        faults.add(label(query) + String.valueOf(e.getMessage()).replaceFirst("\\(#\\w+\\)", ""));
      }
    }

    Timings timings(Query query) {
      return timings.computeIfAbsent(query, unused -> new Timings());
    }

    String label(Query query) {
      return target.name() + " " + query.name() + ": ";
    }
  }
}
