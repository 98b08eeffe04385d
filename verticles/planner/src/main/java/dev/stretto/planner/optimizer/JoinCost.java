package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Estimate;

/** What an engine spends on a join, in about nanoseconds. */
public final class JoinCost {
  private static final double BUILD_ROW = 20;
  private static final double BUILD_MISSING_CACHE = 20;
  private static final double BUILD_BYTE = 0.25;
  private static final double PROBE_ROW = 4;
  private static final double PROBE_MISSING_CACHE = 12;
  private static final double ROWS_IN_CACHE = 200_000;
  private static final double OUTPUT_ROW = 4;
  private static final double OUTPUT_BYTE = 0.1;
  private static final double LOOP_PAIR = 2;

  private JoinCost() {}

  public static double build(Estimate build) {
    return build.rows() * (BUILD_ROW + BUILD_MISSING_CACHE * missRate(build))
        + build.bytes() * BUILD_BYTE;
  }

  public static double probe(Estimate probe, Estimate build) {
    return probe.rows() * (PROBE_ROW + PROBE_MISSING_CACHE * missRate(build));
  }

  static double of(Estimate probe, Estimate build, boolean hasKeys) {
    return build(build) + (hasKeys ? probe(probe, build) : probe.rows() * build.rows() * LOOP_PAIR);
  }

  static double output(Estimate output) {
    return output.rows() * OUTPUT_ROW + output.bytes() * OUTPUT_BYTE;
  }

  private static double missRate(Estimate table) {
    return table.rows() / (table.rows() + ROWS_IN_CACHE);
  }
}
