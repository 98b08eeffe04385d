package dev.stretto.benchmark;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The benchmark's command line. */
@Command(
    name = "benchmark",
    description = "Times servers that speak Presto's or Trino's protocol, side by side.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    showDefaultValues = true,
    subcommands = {
      SuiteBenchmark.class,
      LatencyBenchmark.class,
      TransferBenchmark.class,
      PlanningBenchmark.class,
      CapacityBenchmark.class,
      SchedulingBenchmark.class,
      StartupBenchmark.class,
      PrepareFiles.class,
      RegisterTables.class
    })
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .registerConverter(Target.class, Target::parse)
            .execute(arguments));
  }
}
