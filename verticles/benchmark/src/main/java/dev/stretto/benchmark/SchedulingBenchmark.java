package dev.stretto.benchmark;

import dev.stretto.scheduler.simulation.SchedulingCost;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "scheduling",
    description =
        "Times the scheduler on simulated workers, on one core, as clusters and scans grow.")
final class SchedulingBenchmark implements Runnable {
  private static final List<Integer> WORKERS = List.of(10, 100, 1_000);
  private static final List<Integer> SPLITS = List.of(100_000, 1_000_000);
  private static final int RUNS = 5;

  @Override
  public void run() {
    WORKERS.forEach(workers -> median(workers, SPLITS.get(0)));
    System.out.println("| Workers | Splits | Tasks | Microseconds a task | Tasks a second |");
    System.out.println("|---:|---:|---:|---:|---:|");
    for (int splits : SPLITS) {
      for (int workers : WORKERS) {
        SchedulingCost.Result cost = median(workers, splits);
        System.out.printf(
            Locale.ROOT,
            "| %,d | %,d | %,d | %.1f | %,.0f |%n",
            workers,
            splits,
            cost.tasks(),
            cost.microsPerTask(),
            cost.tasksPerSecond());
      }
    }
  }

  private static SchedulingCost.Result median(int workers, int splits) {
    return Stream.generate(() -> SchedulingCost.measure(workers, splits))
        .limit(RUNS)
        .sorted(Comparator.comparingLong(SchedulingCost.Result::nanos))
        .toList()
        .get(RUNS / 2);
  }
}
